"""What the writer needs to know of Spanish words, and the patterns of stress that it fills for each length."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import ClassVar

from rondel.languages import Entry, Lexicon, Line
from rondel.languages.es.fitting import fit
from rondel.languages.es.judge import judge_meter, own_meter
from rondel.languages.es.lexicon import PLAIN, sound_out
from rondel.languages.es.rhymes import assonance, word_ending
from rondel.languages.es.tables import TABLES
from rondel.languages.es.words import UNSTRESSED
from rondel.languages.listed.diction import ListedDiction
from rondel.languages.meter import Meter, Written
from rondel.languages.sounds import Pronunciation, word_set
from rondel.languages.syllables import JOINS, JOINS_ONCE

# Up to the last stress. Any other length only has to end on one.
RHYTHMS = {11: ("xxxxx1xxx1", "xxx1xxx1x1"), 12: ("xxxx10xxxx1",), 14: ("xxxxx10xxxxx1",)}
TAILS = {"": ("0", "", "00"), "masculine": ("",), "feminine": ("0",)}
# Words that the rules below would lose, most of them for being far commoner in English.
OVERLOOKED = word_set(
    "a y o e u he has oh come comes once ten local similar regular bar metal funeral decide sales tan antes jamás ojalá"
)


class SpanishDiction(ListedDiction):
    code, EXTRA, COMMONEST_OPENING, TABLES = "es", "spanish", "la", TABLES
    FUNCTION_WORDS = UNSTRESSED | word_set(
        "un una unos unas he has ha hemos han muy este esta estos estas ese esa cada"
    )
    SMALL_WORDS = FUNCTION_WORDS | word_set("no es son ya yo tú él ella más sí qué era fue está hay todo toda")
    NEVER_LAST = FUNCTION_WORDS | word_set("durante mediante según excepto")
    PADDING = word_set("en")  # "se aleja en lío"
    EVERYDAY_WORDS = word_set("día días siempre nunca ahora años tanto nadie pronto")
    TASTE: ClassVar[dict[str, float]] = ListedDiction.TASTE | {"imperfect_rhyme": -1.0}  # a romance wants assonance
    MARKS = ",;:.—"  # a question would need a mark at its start too
    BARRED = """(uvwrchg|chg)([nb]f?|nqnf?|vg[nb]f?) zvreq.+ wbq.+ pbñbf? pbwba.* pbwóa cbyynf?
    sbyy(ne.*|naqb|nq[nb]f?) tvyvcbyy.+ pnoeóa pnoeba.+ craqrw.+ puvat.+ iretnf? phybf? grgnf? pnt.+
    znevp(nf?|óa|barf) obyyrenf? fhqnpnf? artengnf? zbebf? fhoabezny.* ergenfnq[nb]f? mbeenf? cbeab.* anmvf?
    ivby(npvóa|npvbarf|nqbe.*) crarf? intvanf? frzra betnfzbf? znfgheo.+ obyhq[nb]f? crybghq[nb]f?"""

    def spellings(self, key: str, own: Mapping[str, float], english: Mapping[str, float]) -> Iterable[str]:
        from simplemma import is_known, lemmatize

        spoken = len(key) > 1 and not set(key.translate(PLAIN)).isdisjoint("aeiou")
        native = own[key] >= english.get(key, 0) / 2
        careless = 5 * own[key] < self._accented.get(key, 0) and key not in UNSTRESSED  # dia
        verb = re.fullmatch("(.+[aei]r)(?:[mts]e|nos|l[aeo]s?)", key)  # with its pronoun
        known = any(
            is_known(one, "es") and lemmatize(one, "es").islower() for one in (key, *(verb.groups() if verb else ()))
        )
        return [key] * (key in OVERLOOKED or (spoken and native and known and not careless))

    @cached_property
    def _accented(self) -> dict[str, float]:
        """The frequency of each word with an accent, by its spelling without. Canto is no slip for cantó."""
        from wordfreq import get_frequency_dict

        rows = reversed(get_frequency_dict("es").items())
        return {bare: share for word, share in rows if (bare := word.translate(PLAIN)) != word and word[-1] not in "óé"}

    def kinds(self, word: str, stress: str) -> list[str]:
        strong = "content" if len(stress) == 1 else "main"
        kinds = [strong if digit != "0" and word not in UNSTRESSED else "weak" for digit in stress]
        first, last = ((phones := sound_out(word))[end][-1].isdigit() for end in (0, -1))
        kinds[-1] += (JOINS_ONCE if len(phones) == 1 and word[-1] in "yeou" else JOINS) * last
        kinds[0] = JOINS * first + kinds[0]
        return kinds

    def entries(self, key: str, lexicon: Lexicon) -> Iterator[Entry]:
        phones, end = lexicon.plain(key)[0], word_ending(key, lexicon)
        shape = " ".join(self.kinds(key, Pronunciation(phones).stress))
        onset = " ".join(phones[: -len(end.usual.split())][-2:])  # amor may answer temor, but not clamor
        rime, vowel = "" if key in UNSTRESSED else end.usual, phones[0][-1].isdigit()
        yield Entry(shape, rime, onset, self.first_sound(phones), end.weak, 0.0, False, False, False, vowel)

    def near_sound(self, rime: str) -> str:
        return assonance(rime)

    def written(self, meter: Meter, steady: bool) -> Meter:
        """A `steady` line, or one in a pattern, is to be sung: no longer word is stressed off the beat."""
        bodies = RHYTHMS.get(length := own_meter(meter).length, ("x" * (length - 2) + "1",))
        if meter.pattern or (steady and meter.foot):
            bodies = (meter.patterns()[0].replace("x", "0").rstrip("0")[:-1].replace("1", "x") + "1",)
        patterns = {name: tuple(body + tail for body in bodies for tail in tails) for name, tails in TAILS.items()}
        return Written("", len(bodies[0]) + 1, "", tuple(patterns.items()))

    def strain(self, line: Line, meter: Meter) -> tuple[float, int] | None:
        reading = fit(line, meter.length)
        exact = reading and judge_meter(line, {"meter": str(meter)}).degree == 1
        return (reading.cost, meter.length) if reading and exact else None


diction = SpanishDiction()
