"""Numbers as they are said in Spanish."""

SMALL = (
    "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis diecisiete "
    "dieciocho diecinueve veinte veintiuno veintidós veintitrés veinticuatro veinticinco veintiséis veintisiete "
    "veintiocho veintinueve"
)
TENS = "treinta cuarenta cincuenta sesenta setenta ochenta noventa"
HUNDREDS = "ciento doscientos trescientos cuatrocientos quinientos seiscientos setecientos ochocientos novecientos"
LONGEST = 9  # digits; a longer number is said digit by digit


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
