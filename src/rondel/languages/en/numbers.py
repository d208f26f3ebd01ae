"""Numerals as they are read aloud in verse."""

import re

SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SCALES = ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth",
    "twelve": "twelfth",
}  # fmt: skip


def spell_number(numeral: str) -> list[str]:
    """The words for "4", "1,000", "1914" (a year), "3.5", "21st" or "60s"."""
    figures, ending = re.findall(r"([\d,.]+)'?([a-z]*)", numeral)[0]
    whole, _, fraction = figures.partition(".")
    digits = whole.replace(",", "")
    if len(digits) > 12 or (digits[0] == "0" and len(digits) > 1):
        words = [SMALL.split()[int(digit)] for digit in digits]
    elif whole == digits and 1100 <= int(digits) < 2100 and not 2000 <= int(digits) < 2010:
        century, year = divmod(int(digits), 100)
        words = _cardinal(century) + (["oh"] * (year < 10) + _cardinal(year) if year else ["hundred"])
    else:
        words = _cardinal(int(digits))
    if fraction:
        words += ["point", *(SMALL.split()[int(digit)] for digit in fraction if digit.isdigit())]
    if ending:
        stem = re.sub("y$", "ie", words[-1])
        words[-1] = stem + "s" if ending == "s" else ORDINALS.get(stem, stem + "th")
    return words


def _cardinal(number: int) -> list[str]:
    for size, name in SCALES:
        if number >= size:
            count, rest = divmod(number, size)
            return [*_cardinal(count), name, *(["and"] * (rest < 100) + _cardinal(rest) if rest else [])]
    if number < 20:
        return [SMALL.split()[number]]
    return [TENS.split()[number // 10 - 2], *(_cardinal(number % 10) if number % 10 else [])]
