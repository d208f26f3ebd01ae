"""Numbers and signs as they are said in German. Hundreds and thousands are words of their own."""

import re
import unicodedata

SMALL = (
    "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn "
    "achtzehn neunzehn"
)
TENS = "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig"
LONGEST = 6  # digits; a longer number is said digit by digit
ORDINALS = {"eins": "erst", "drei": "dritt", "sieben": "siebt", "acht": "acht"}
SIGNS = {"€": "Euro", "%": "Prozent", "&": "und", "Dr.": "Doktor", "Prof.": "Professor", "St.": "Sankt"}
_SIGN = re.compile(r"[€%&]|\b(?:Dr|Prof|St)\.")
_NUMBER = re.compile(
    r"(?i)(?:\b(?P<before>[a-zü]+) )?(?P<digits>[0-9]+(?:\.[0-9]{3})*)(?:(?P<dot>\.?)(?= (?P<next>\w+)))?"
)
_ARTICLE = re.compile(r"(?i)(d(?:er|ie|as))|de[mns]|[ai]m|vom|zu[mr]|beim|[dms]ein\w*|ihr\w+|unser\w*")


def spelled_out(text: str) -> str:
    """With its numbers and signs in words, and each accent joined to its letter."""
    text = _SIGN.sub(lambda found: f" {SIGNS[found[0]]} " if len(found[0]) == 1 else SIGNS[found[0]], text)
    return unicodedata.normalize("NFC", _NUMBER.sub(_said, text) if re.search("[0-9]", text) else text)


def _said(found: re.Match[str]) -> str:
    """After an article, a number with a dot is an ordinal. The gender of "one" is guessed from the next word."""
    *words, last = spell_number(found["digits"].replace(".", ""))
    if found["dot"] and (article := _ARTICLE.fullmatch(found["before"] or "")):
        last = ORDINALS.get(last, last + ("t" if last in SMALL.split() else "st")) + ("e" if article[1] else "en")
    elif last == "eins" and found["next"] and not found["dot"]:
        last = "eine" if found["next"].endswith("e") else "ein"
    else:
        last += found["dot"] or ""
    return " ".join([found["before"] or " " * found.string[: found.start()][-1:].isalpha(), *words, last]).removeprefix(
        " "
    )


def spell_number(digits: str) -> list[str]:
    if len(digits) > LONGEST or digits[0] == "0":
        return [SMALL.split()[int(digit)] for digit in digits]
    return _words(int(digits))


def _words(number: int) -> list[str]:
    if number >= 100:
        size = 100 if number < 1000 or 1100 <= number < 2000 else 1000  # a year is told in hundreds
        count, rest = divmod(number, size)
        return [*(_before(count) if count > 1 else ()), "hundert" if size == 100 else "tausend", *_words(rest)]
    if number >= 20:
        return ["und".join([*_before(number % 10), TENS.split()[number // 10 - 2]])]
    return [SMALL.split()[number]] * bool(number)


def _before(number: int) -> list[str]:
    return ["ein" if word == "eins" else word for word in _words(number)]
