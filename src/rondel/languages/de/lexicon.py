"""How a German word is said: as it is listed, in another spelling, with a vowel left out, or as a compound."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rondel.languages import Phones, Pronunciation
from rondel.languages.corrections import Respellings, read_corrections, respelled
from rondel.languages.de.dictionary import listed
from rondel.languages.de.spelling import modern, sound_out, syllable_count
from rondel.languages.de.words import fold
from rondel.languages.lexicon import CachedLexicon
from rondel.languages.sounds import word_set

LONGEST = 40  # letters of a word that is taken apart
WEAK_PREFIXES = word_set("be ge ver zer ent emp er")
EITHER_PREFIXES = word_set("durch um über unter hinter wider voll all un miss")  # stressed in some words only
PARTICLES = ("vorüber", "herüber", "hinüber", "hernieder", "herunter", "hinunter", "entgegen", "zusammen", "vorbei")
EITHER_STRESS = word_set(
    "einmal fortan also warum darum damit dahin daher dabei dafür davon dazu darin darauf jedoch zuvor"
)
JOINTS = ("", "s", "n", "en", "es", "er")
CHANGE_COSTS = {"": 0.0, "drawn": 1.5, "slurred": 4.5, "levelled": 4.0}


class GermanLexicon(CachedLexicon):
    code = "de"

    def knows(self, word: str) -> bool:
        return word in self.corrections or bool(_listed(word) or _found(modern(word)))

    def _plain(self, word: str) -> tuple[Phones, ...]:
        return self.corrections.get(word) or _listed(word) or _found(modern(word)) or (sound_out(modern(word)),)

    def _pronunciations(self, word: str) -> tuple[Pronunciation, ...]:
        plain = self.plain(word)
        return (*map(Pronunciation, plain), *(() if word in self.corrections else _licensed(word, plain[0])))


def _stress(phones: Phones) -> str:
    return Pronunciation(phones).stress


@lru_cache(maxsize=2**14)
def _found(word: str) -> tuple[Phones, ...]:
    if len(word) > LONGEST or not syllable_count(word):
        return ()
    return _whole(word) or _compound(word, True) or _compound(word, False)


def _whole(word: str) -> tuple[Phones, ...]:
    for exact in (True, False):
        if found := _listed(word, exact) or _restored(word, exact) or _padded(word, exact):
            return found
    return tuple((*phones, "s") for phones in _listed(word[:-1])) if word.endswith("s") else ()  # geht's


@lru_cache(maxsize=2**12)
def _listed(word: str, exact: bool = True) -> tuple[Phones, ...]:
    """The first sound of each spelling, for each pattern of stress. Later ones are mostly regional, or English."""
    count, first = syllable_count(word), dict[tuple[str, str], Phones]()
    for spelled, phones in listed(word):
        if (spelled.casefold() == word if exact else syllable_count(spelled.lower()) == count) and "1" in _stress(
            phones
        ):
            first.setdefault((spelled, _stress(phones)), phones)
    said = list(dict.fromkeys(first.values()))
    return tuple([phones for phones in said if len(_stress(phones)) == count] or said[:1])


def _restored(word: str, exact: bool) -> tuple[Phones, ...]:
    """Poets leave out a weak e or i: hab, ruhn, goldne, ewge."""
    for at in range(len(word), max(len(word) - 7, 1), -1):
        for letter in "ei" if word[at : at + 1] in ("g", "s") else "e":
            whole = word[:at] + letter + word[at:]
            for phones in _listed(whole, exact) if syllable_count(whole) > syllable_count(word) else ():
                vowels = [place for place, phone in enumerate(phones) if phone[-1].isdigit()]
                if len(vowels) > (nth := syllable_count(word[:at])) and phones[place := vowels[nth]] in ("@0", "i0"):
                    return ((*phones[:place], *phones[place + 1 :]),)
    return ()


def _padded(word: str, exact: bool) -> tuple[Phones, ...]:
    """And they keep one that speech has lost: gestrecket, liebest."""
    if not (parts := re.fullmatch("(.{3,})e(s?t)", word)):
        return ()
    return tuple((*one[: -len(parts[2])], "@0", *parts[2]) for one in _listed(parts[1] + parts[2], exact)[:1])


def _compound(word: str, exact: bool) -> tuple[Phones, ...]:
    """The first part has the main stress, unless it is a weak prefix. The longest last part is tried first."""
    places = range(2, len(word) - 2 - bool(re.search("e[lmnrst]$", word)))  # an inflection is no part
    for at in sorted(places, key=lambda at: word[:at] not in PARTICLES):
        head, tail = word[:at], word[at:]
        prefix = head in WEAK_PREFIXES or head in EITHER_PREFIXES
        if (prefix or at > 2) and syllable_count(head) + syllable_count(tail) == syllable_count(word):
            last = _listed(tail) if exact else _whole(tail) if len(tail) > 4 or prefix else ()
            if last and (first := (sound_out(head),) if prefix else _first_part(head)) and (prefix or len(word) > 7):
                weak = (*(re.sub("[12]", "0" if len(_stress(first[0])) == 1 else "2", p) for p in first[0]), *last[0])
                strong = (*first[0], *(phone.replace("1", "2") for phone in last[0]))
                return (weak,) if head in WEAK_PREFIXES else (strong, weak) if prefix else (strong,)
    return ()


def _first_part(head: str) -> tuple[Phones, ...]:
    for joint in JOINTS:
        stem = head.removesuffix(joint)
        if head.endswith(joint) and syllable_count(stem) and (found := _listed(stem) if joint else _found(stem)):
            return ((*found[0], *(sound.replace("e", "@0") for sound in joint)),)
    return ()


def _licensed(word: str, phones: Phones) -> Iterator[Pronunciation]:
    said = " ".join(phones)
    if re.search("[^aeiouäöü]i[aeiouäö]", word) and (drawn := re.sub(r"(?<=[^\d] )j(?= \S+\d)", "I0", said)) != said:
        yield Pronunciation(tuple(drawn.split()), "drawn")  # Li-li-e
    if word.endswith("ien") and re.search(r"I\d n$", said):
        yield Pronunciation((*phones[:-1], "@0", "n"), "drawn")  # Har-mo-ni-en
    for weak in (r"(?<=[12] )@0 (?=[nrl])", r"[@i]0 (?=[grnlS] @0)", r"(?<=[^\d] )I0 (?=\S+\d)"):  # Feuer, heilige
        if (slurred := re.sub(weak, "", said, count=1)) != said:
            yield Pronunciation(tuple(slurred.split()), "slurred")
    stress = _stress(phones)
    full = [at for at, phone in enumerate(phones) if phone[-1].isdigit()][:2]
    movable = "@0" not in (phones[at] for at in full) and not word.startswith(tuple(WEAK_PREFIXES))
    if (word in EITHER_STRESS or (len(stress) > 2 and movable)) and "1" in stress[:2]:
        moved = iter(("01", "10")[stress[1] == "1"])  # unendlich, lebendig
        other = tuple(phone[:-1] + next(moved) if at in full else phone for at, phone in enumerate(phones))
        yield Pronunciation(other, "" if word in EITHER_STRESS else "levelled")


def standard_lexicon(accent: str | None = None) -> GermanLexicon:
    return GermanLexicon.shared({})


def load_lexicon(pronunciations: Respellings | None = None, accent: str | None = None) -> GermanLexicon:
    def phones(way: str) -> Phones:
        return respelled(way, lambda part: sound_out(re.sub(r"\W", "", fold(part))))

    return GermanLexicon.shared(
        read_corrections("pronunciations-de.txt", pronunciations, fold, phones, "(Chloe: KLO-e)")
    )
