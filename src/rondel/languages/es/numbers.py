"""Numbers, signs and titles as they are said in Spanish."""

import re
import unicodedata

SMALL = (
    "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis diecisiete "
    "dieciocho diecinueve veinte veintiuno veintidós veintitrés veinticuatro veinticinco veintiséis veintisiete "
    "veintiocho veintinueve"
)
TENS = "treinta cuarenta cincuenta sesenta setenta ochenta noventa"
HUNDREDS = "ciento doscientos trescientos cuatrocientos quinientos seiscientos setecientos ochocientos novecientos"
LONGEST = 9  # digits; a longer number is said digit by digit
ORDINALS = "primer segund tercer cuart quint sext séptim octav noven décim"
SIGNS = {
    "€": " euros ", "%": " por ciento ", "&": " y ", "Sr.": "señor", "Sra.": "señora", "Srta.": "señorita",
    "Dr.": "doctor", "Dra.": "doctora", "Ud.": "usted", "Uds.": "ustedes",
}  # fmt: skip
_SIGN = re.compile(r"[€%&]|\b(?:Sr|Sra|Srta|Dra?|Uds?)\.")
_CENTURY = re.compile(r"(?<=[Ss]iglo )(X{0,2})(IX|IV|V?I{0,3})\b(?<! )")
_NUMBER = re.compile(
    r"(?P<ordinal>10|[1-9])\.?(?P<gender>[ºª])|(?P<digits>[0-9]+(?:\.[0-9]{3})*)(?=(?P<next> [^\W\d]{3,})?)"
)
_ANY = re.compile(r"[0-9€%&]|[rads]\.|iglo")


def spelled_out(text: str) -> str:
    """With its numbers, signs and titles in words, and each accent joined to its letter."""
    if _ANY.search(text := unicodedata.normalize("NFC", text)):
        units = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
        text = _CENTURY.sub(lambda found: str(10 * len(found[1]) + units.index(found[2])), text)
        text = _NUMBER.sub(_said, _SIGN.sub(lambda found: SIGNS[found[0]], text))
    return text


def _said(found: re.Match[str]) -> str:
    """A number agrees with the word after it, whose gender is guessed from its ending."""
    if found["ordinal"]:
        return ORDINALS.split()[int(found["ordinal"]) - 1] + "oa"[found["gender"] == "ª"]
    words, noun = " ".join(spell_number(found["digits"].replace(".", ""))), (found["next"] or "").lower()
    if noun.endswith(("a", "as")) and noun.strip() not in ("día", "días", "para", "hasta"):
        words = re.sub(r"(?<=ient)os\b", "as", re.sub("uno$", "una", words))
    elif noun:
        words = re.sub("uno$", "un", words.replace("veintiuno", "veintiún"))
    return " " * found.string[: found.start()][-1:].isalpha() + words


def spell_number(digits: str) -> list[str]:
    if len(digits) > LONGEST or digits[0] == "0":
        return [SMALL.split()[int(digit)] for digit in digits]
    return _words(int(digits))


def _words(number: int) -> list[str]:
    for size, one, many in ((10**6, ["un", "millón"], "millones"), (1000, ["mil"], "mil")):
        if number >= size:
            count, rest = divmod(number, size)
            *most, last = _words(count)
            last = {"uno": "un", "veintiuno": "veintiún"}.get(last, last)
            return (one if count == 1 else [*most, last, many]) + _words(rest)
    if number >= 100:
        return ["cien"] if number == 100 else [HUNDREDS.split()[number // 100 - 1], *_words(number % 100)]
    if number >= 30:
        return [TENS.split()[number // 10 - 3], *["y"] * bool(number % 10), *_words(number % 10)]
    return [SMALL.split()[number]] * bool(number)
