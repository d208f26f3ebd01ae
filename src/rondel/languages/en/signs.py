"""Money, times, measures and signs, in the words and the order in which they are read aloud. Numerals stay."""

import re
from collections.abc import Callable

MONEY = {"$": "dollar", "£": "pound", "€": "euro", "¥": "yen", "₹": "rupee"}
SCALES = {"k": "thousand", "m": "million", "bn": "billion"}
UNITS = {
    "¢": "cent", "°": "degree", "km": "kilometer", "cm": "centimeter", "mm": "millimeter", "kg": "kilogram",
    "lb": "pound", "lbs": "pound", "oz": "ounce", "hr": "hour", "hrs": "hour", "min": "minute", "mins": "minute",
}  # fmt: skip
FRACTIONS = {"1/2": "a half", "1/4": "a quarter", "3/4": "three quarters", "1/3": "a third", "2/3": "two thirds"}
BETWEEN = {"+": "plus", "=": "equals", "x": "by", "×": "times", "-": "to", "–": "to"}
_UNIT = "|".join(UNITS)
_AMOUNT = r"\d+(?:,\d{3})*"


def _counted(amount: str, unit: str) -> str:
    return f"{amount} {unit}{'s' * (amount != '1' and unit != 'yen')}"


def _money(found: re.Match[str]) -> str:
    sign, whole, part, scale = found[1], found[2], found[3] or "", (found[4] or "").strip().lower()
    if scale:
        return f" {_counted(f'{whole}{part} {SCALES.get(scale, scale)}', MONEY[sign])} "
    small = (part[1:] + "0")[:2].lstrip("0")
    if whole == "0" and small:
        return f" {small} {'pence' if sign == '£' else 'cents'} "
    return f" {_counted(whole, MONEY[sign])} {small} "


def _time(found: re.Match[str]) -> str:
    hour, minutes, half = found[1].lstrip("0") or "12", found[2] or "", found[3]
    said = "o'clock" * (not half) if minutes == "00" else re.sub("^0", "oh ", minutes)
    return f"{hour} {said} {half.upper() + 'M' if half else ''} "


_RULES: list[tuple[re.Pattern[str], Callable[[re.Match[str]], str]]] = [
    (re.compile(pattern, re.IGNORECASE), say)
    for pattern, say in [
        (rf"([$£€¥₹]) ?({_AMOUNT})(\.\d+)?((?:k|m|bn| (?:thousand|million|billion))\b)?", _money),
        (rf"({_AMOUNT}) ?([£€])", lambda found: _counted(found[1], MONEY[found[2]]) + " "),
        (r"\b(\d\d?)(?:[:.](\d\d))? ?([ap])\.?m\b", _time),
        (r"\b([012]?\d):([0-5]\d)\b()", _time),
        (r"(\d+ ?)?\b(1/[234]|3/4|2/3)\b(?!/)", lambda f: f"{f[1] + ' and ' if f[1] else ''}{FRACTIONS[f[2]]}"),
        (rf"(?<![\d.,])([\d.,]*\d) ?({_UNIT})(?:(?<=°)[CF])?(?![a-z])", lambda f: _counted(f[1], UNITS[f[2].lower()])),
        (r"#(?=\d)", lambda found: " number "),
        (r"(?<=\d) ?([-+=x×–]) ?(?=\d)|(?<=\w) ([+=]) (?=\w)", lambda f: f" {BETWEEN[(f[1] or f[2]).lower()]} "),
        (r"(?<=\s)@(?=\s)", lambda found: "at"),
    ]
]  # fmt: skip


def with_signs_said(text: str) -> str:
    if not re.search(r"[\d½¼¾+=@]", text):
        return text
    text = text.translate({ord("½"): " 1/2", ord("¼"): " 1/4", ord("¾"): " 3/4"})
    for pattern, say in _RULES:
        text = pattern.sub(say, text)
    return re.sub(r" +(?=[ ,;:.!?]|$)", "", text).lstrip(" ")
