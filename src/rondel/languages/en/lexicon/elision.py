"""The syllables that poets drop and add."""

from collections.abc import Iterator

from rondel.languages import Phones, Pronunciation
from rondel.languages.en.lexicon.sound import is_vowel, vowel_places

# What each licence costs a reading, in nats, for a word on which the corpus has no better evidence.
CHANGE_COSTS = {"": 0.0, "elided": 0.7, "clipped": 2.0, "drawn": 2.5, "sounded": 4.0, "shifted": 5.0}
GLIDES = {"IY0": "Y", "IH0": "Y", "UW0": "W", "OW0": "W", "AH0": "W", "ER0": "R"}


def licences(word: str, phones: Phones) -> Iterator[Pronunciation]:
    """Every other way that verse may say a word."""
    for shorter in _shortened(phones):
        yield shorter
        yield from (Pronunciation(twice.phones, "clipped") for twice in _shortened(shorter.phones))
    yield from _lengthened(word, phones)
    stress = Pronunciation(phones).stress
    if stress in ("01", "21", "10", "12"):  # ANtique land, conTRACT
        first, second = vowel_places(phones)
        swapped = {first: phones[first][:-1] + stress[1], second: phones[second][:-1] + stress[0]}
        yield Pronunciation(tuple(swapped.get(place, phone) for place, phone in enumerate(phones)), "shifted")


def _shortened(phones: Phones) -> Iterator[Pronunciation]:
    places = vowel_places(phones)
    for number, place in enumerate(places[1:], 1):
        vowel, before, after = phones[place], phones[:place], phones[place + 1 :]
        if vowel[-1] != "0":
            continue
        left = (*before, "R", *after) if vowel == "ER0" else before + after
        weak_next = number + 1 < len(places) and phones[places[number + 1]][-1] != "1"
        if is_vowel(before[-1]):  # flow'r, be'ng, vi'let
            if before[-1][-1] != "0":
                yield Pronunciation(left, "elided" if vowel == "ER0" or weak_next else "clipped")
        elif after and is_vowel(after[0]) and vowel in GLIDES:  # mem'ry, radyant, foll'wing
            yield Pronunciation((*before, GLIDES[vowel], *after), "elided" if weak_next else "clipped")
        elif weak_next and is_vowel(after[1 if len(after) > 1 else 0]):  # trav'ler, op'ning, del'cate
            yield Pronunciation(left, "elided" if after[0] in ("L", "N", "R") else "clipped")
        elif not weak_next and number + 1 == len(places) and phones[places[number - 1]][-1] != "0":
            soft = before[-1] in ("V", "DH", "Z", "K", "L", "R") and is_vowel(before[-2])
            if soft and (vowel == "ER0" or after[:1] in (("N",), ("L",)) or before[-1] == "R"):
                yield Pronunciation(left, "clipped")  # heav'n, ev'l, ne'er, spir't
            elif after == ("S", "T") or after == ("TH",) or (after == ("M",) and before[-1] in ("Z", "DH")):
                yield Pronunciation(left, "clipped")  # mak'st, rhythm


def sounded_ending(phones: Phones) -> Phones:
    """Belovèd: the past ending as a syllable of its own."""
    if phones[-1] not in ("D", "T") or phones[-2:-1] in (("IH0",), ("AH0",)):
        return phones
    return (*phones[:-1], "IH0", "D")


def _lengthened(word: str, phones: Phones) -> Iterator[Pronunciation]:
    if word.endswith("ed") and len(word) > 3 and not word.endswith("eed") and sounded_ending(phones) != phones:
        yield Pronunciation(sounded_ending(phones), "sounded")
    if word.endswith(("fully", "cally")) and not is_vowel(phones[-3]):
        yield Pronunciation((*phones[:-2], "AH0", *phones[-2:]), "drawn")
    for place, phone in enumerate(phones[1:], 1):
        before, after = phones[:place], phones[place + 1 :]
        closed = not after or not is_vowel(after[0])
        if phone == "R" and closed and before[-1][:2] in ("AY", "AW"):  # fi-er
            yield Pronunciation((*before, "ER0", *after), "drawn")
        elif phone == "R" and not closed and after[0][-1] == "0" and "er" in word[1:] and not is_vowel(before[-1]):
            yield Pronunciation((*before, "ER0", *after), "drawn")  # ev-er-y
        elif phone == "Y" and not closed and after[0][-1] == "0" and after[0] != "UW0" and "i" in word:
            yield Pronunciation((*before, "IY0", *after), "drawn")  # mill-i-on
        elif phone in ("SH", "ZH", "JH") and after[:1] == ("AH0",) and len(after) <= 4:
            if any(letters in word[-6:] for letters in ("io", "ie", "ia", "ea")):
                yield Pronunciation((*before, phone, "IY0", *after), "sounded")  # pas-si-on
