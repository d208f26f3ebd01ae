"""Numbers as they are said in German. Hundreds and thousands are words of their own."""

SMALL = (
    "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn "
    "achtzehn neunzehn"
)
TENS = "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig"
LONGEST = 6  # digits; a longer number is said digit by digit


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
