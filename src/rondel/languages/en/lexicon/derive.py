"""Pronounce a word from the known words inside it: affixes, compounds, apostrophes and old spellings."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rondel.languages import Phones
from rondel.languages.en.lexicon.sound import is_vowel, vowel_places
from rondel.languages.en.tables import look_up, table

SIBILANTS = {"S", "Z", "SH", "ZH", "CH", "JH"}
VOICELESS = {"P", "T", "K", "F", "TH", "S", "SH", "CH"}

SUFFIXES = {
    "eth": "IH0 TH", "est": "IH0 S T", "edst": "D S T", "'dst": "D S T", "'st": "S T", "'th": "TH",
    "ing": "IH0 NG", "in'": "IH0 N", "er": "ER0", "ly": "L IY0", "ness": "N AH0 S", "less": "L AH0 S",
    "ful": "F AH0 L", "ment": "M AH0 N T", "some": "S AH0 M", "ward": "W ER0 D", "able": "AH0 B AH0 L",
    "ish": "IH0 SH", "ous": "AH0 S", "y": "IY0", "en": "AH0 N", "'ll": "L", "'ve": "V", "'re": "R",
    "'rt": "R T", "'lt": "L T", "'t": "T", "n't": "AH0 N T", "st": "S T",
}  # fmt: skip
PREFIXES = {
    "un": "AH0 N", "re": "R IY0", "dis": "D IH0 S", "mis": "M IH0 S", "be": "B IH0", "en": "EH0 N",
    "em": "EH0 M", "in": "IH0 N", "im": "IH0 M", "o'er": "AO0 R", "out": "AW2 T", "up": "AH0 P",
    "over": "OW2 V ER0", "under": "AH2 N D ER0", "fore": "F AO0 R", "th'": "DH", "t'": "T", "a": "AH0",
}  # fmt: skip
# Each turns an old or shortened spelling towards today's, the safest first.
RESPELLINGS = [
    (re.compile(old), new)
    for old, new in [
        (r"(?<=[aeiolr])u(?=[aeioy])", "v"), (r"^v(?=[^aeiouy])", "u"), (r"^i(?=[aeou])", "j"), ("vv", "w"),
        (r"e$", ""), (r"ie$", "y"), (r"(?<=[^aeiou])es$", "s"), (r"y(?=.)", "i"), (r"i(?=e)", "y"),
        (r"([^aeiou])\1", r"\1"), (r"our", "or"), (r"(?<=en)c(?=e)", "s"), (r"aun", "an"), (r"ck$", "c"),
        (r"(?<=[^aeiou])re$", "er"), (r"is(?=e|ing)", "iz"), (r"ae|oe(?=..)", "e"), (r"(?<=[cfhkpsx])t$", "ed"),
        (r"(?<=[ei]s)t$", "sed"), (r"ee", "ea"), (r"ee", "ie"), (r"ee$", "e"), (r"oo$", "o"), (r"ei", "ie"),
        (r"ow(?=[nrl])", "ou"), (r"ou(?=[nr])", "ow"), (r"(?<=[aeiou])([lst])$", r"\1\1"),
        (r"(?<=[^aeiou])d$", "ed"), (r"(?<=[iu][^aeiou])$", "e"),
    ]
]  # fmt: skip


def listed(word: str) -> list[Phones]:
    entry = look_up("pronunciations", word)
    return [tuple(way.split()) for way in entry.split("|")] if entry else []


def ordinary(word: str) -> list[Phones]:
    """As `listed`, but not the surnames and abbreviations that make half of the dictionary."""
    return listed(word) if word in table("words") else []


@lru_cache(maxsize=2**14)
def derive(word: str, depth: int = 2) -> tuple[Phones, ...]:
    """The pronunciations given by the first account of the word that works, or none."""
    if found := ordinary(word):
        return tuple(found)
    if depth:
        for reach in range(depth):  # the simplest accounts first
            for account in (_inflected, _apostrophe, _suffixed, _respelled, _prefixed, _compound):
                if found := list(dict.fromkeys(account(word, reach))):
                    return tuple(found)
    return ()


def inflected(word: str) -> bool:
    """Whether the word is an ordinary one with a regular ending."""
    return any(_inflected(word, 0)) or any(_suffixed(word, 0))


def plural(stem: Phones) -> Phones:
    return stem + (("IH0", "Z") if stem[-1] in SIBILANTS else ("S",) if stem[-1] in VOICELESS else ("Z",))


def past(stem: Phones) -> Phones:
    return stem + (("IH0", "D") if stem[-1] in ("T", "D") else ("T",) if stem[-1] in VOICELESS else ("D",))


def _stem(base: str, silent_e: bool, depth: int) -> tuple[Phones, ...]:
    """The word that `base` is left of, where the ending may have cost it an e or doubled its last letter."""
    spellings = [base]
    if silent_e:
        closed = re.search(r"([^aeiou]{2}|[aeiou]{2}[^aeiou]|[wxy])$", base) and not base.endswith("th")
        spellings = [base, base + "e"] if closed else [base + "e", base]
        spellings += [base[:-1]] * (base[-1:] == base[-2:-1])
    spellings += [base[:-1] + "y"] * base.endswith("i")
    return next(filter(None, (derive(s, depth) for s in spellings if len(s) > 2 or s in ("go", "do"))), ())


def _inflected(word: str, depth: int) -> Iterator[Phones]:
    if word.endswith(("'s", "'d")) and (stems := _stem(word[:-2], word[-1] == "d", depth) or listed(word[:-2])):
        yield from map(plural if word[-1] == "s" else past, stems)
    elif word.endswith("ed"):
        yield from map(past, _stem(word[:-2], True, depth))
    elif word.endswith("s") and not word.endswith("ss"):
        yield from map(plural, derive(word[:-1], depth) or _stem(word[:-2], False, depth) * (word[-2:] == "es"))


def _apostrophe(word: str, depth: int) -> Iterator[Phones]:
    """Heav'n: the whole word, less the vowel that the apostrophe stands for."""
    if not (gap := re.search(r"(?<=[a-z])'(?=[a-z])", word)) or word.endswith(
        ("'st", "'th", "'ll", "'t", "'rt", "'lt")
    ):
        return
    if word.endswith("e'er") and (evers := derive(word.replace("'", "v"), depth)):
        yield from ((*phones[:-2], "R") for phones in evers)
        return
    if word.startswith("o'er"):
        return
    before, after = word[: gap.start()], word[gap.end() :]
    for lost in ("e", "i", "o", "u", "a", "ou", "ve", "v"):
        if wholes := derive(before + lost + after, depth):
            ahead = len(re.findall("[aeiouy]+", before))
            for phones in wholes:
                places = [p for p in vowel_places(phones) if phones[p][-1] == "0" and p > vowel_places(phones)[0]]
                later = [p for p in places if p in vowel_places(phones)[ahead:]] or places
                if not later or len(vowel_places(phones)) <= len(re.findall("[aeiouy]+", word)) - word.endswith("e"):
                    yield phones
                else:
                    yield phones[: later[0]] + ("R",) * (phones[later[0]] == "ER0") + phones[later[0] + 1 :]
            return


def _suffixed(word: str, depth: int) -> Iterator[Phones]:
    if word.endswith("est") and (stems := derive(word[:-1] + "s", depth)):  # opprest
        yield from map(past, stems)
        return
    for suffix, sound in SUFFIXES.items():
        if word.endswith(suffix) and (stems := _stem(word[: -len(suffix)], suffix[0] in "aeioy'", depth)):
            added = tuple(sound.split())
            yield from (stem + added[stem[-1] == added[0] and not is_vowel(added[0]) :] for stem in stems)
            return


def _prefixed(word: str, depth: int) -> Iterator[Phones]:
    for prefix, sound in PREFIXES.items():
        rest = word.removeprefix(prefix)
        if rest != word and (len(rest) > 3 or "'" in prefix) and (stems := derive(rest, depth)):
            yield from (tuple(sound.split()) + stem for stem in stems)
            return


def _compound(word: str, depth: int) -> Iterator[Phones]:
    counts = table("words")
    splits = [
        (min(int(counts[word[:at]]), int(counts[word[at:]])), word[:at], word[at:])
        for at in range(3, len(word) - 3)
        if ordinary(word[:at]) and ordinary(word[at:])
    ]
    if splits and (best := max(splits))[0] >= 40:
        tail = tuple(phone.replace("1", "2") for phone in listed(best[2])[0])
        yield listed(best[1])[0] + tail


def _respelled(word: str, depth: int) -> Iterator[Phones]:
    spellings = [word]
    for _ in range(1 + depth * (len(word) > 4)):
        spellings = list(
            dict.fromkeys(
                spelling[: hit.start()] + hit.expand(new) + spelling[hit.end() :]
                for spelling in spellings
                for old, new in RESPELLINGS
                for hit in old.finditer(spelling)
            )
        )[:60]
        for spelling in spellings:
            if len(spelling) > 1 and (found := derive(spelling, 0)):
                yield from found
                return


def well_formed(phones: Phones) -> Phones:
    """The phones with one main stress, and a vowel to bear it."""
    if len(phones) > 2 and phones[-1] == "R" and not is_vowel(phones[-2]):  # the end of "sabre"
        phones = (*phones[:-1], "ER0")
    places = vowel_places(phones)
    if not places:
        return (*phones[:1], "AH1", *phones[1:])
    main = min(reversed(places), key=lambda place: "120".index(phones[place][-1]))
    beside = places[max(places.index(main) - 1, 0) : places.index(main) + 2] if len(places) > 3 else []
    marks = {place: "0" if place in beside else phones[place][-1].replace("1", "2") for place in places} | {main: "1"}
    return tuple(phone[:-1] + marks[place] if place in marks else phone for place, phone in enumerate(phones))
