"""What the writer needs to know of German words."""

from collections.abc import Iterable, Iterator, Mapping

from rondel.languages import Entry, Lexicon, Line, Pronunciation
from rondel.languages.beats.judge import written_strain
from rondel.languages.de.dictionary import spellings
from rondel.languages.de.lexicon import CHANGE_COSTS
from rondel.languages.de.prosody import PROSODY
from rondel.languages.de.rhymes import rimes_of
from rondel.languages.de.spelling import syllable_count
from rondel.languages.de.tables import TABLES
from rondel.languages.de.words import CONJUNCTIONS, DETERMINERS, FUNCTION_WORDS, PREPOSITIONS
from rondel.languages.listed.diction import ListedDiction
from rondel.languages.meter import ENDINGS, Meter, Written
from rondel.languages.sounds import word_set

ARTICLES = word_set("der die das den dem des")
ALSO_ENGLISH = word_set(
    """hell arm warm wild still fast mild blind band half sank stand fern her hand rosen auto hotel job team mama papa
    baby radio party museum chef"""
)
SEPARABLE = word_set("an auf aus bei ein durch mit nach um vor zu da doch")  # they end a clause as part of its verb


class GermanDiction(ListedDiction):
    code, EXTRA, COMMONEST_OPENING, TABLES = "de", "german", "die", TABLES
    FUNCTION_WORDS, CHANGE_COSTS = FUNCTION_WORDS, CHANGE_COSTS
    SMALL_WORDS = FUNCTION_WORDS | word_set("haben habe hatte werden wurde waren sehr hier dort alle alles")
    NEVER_LAST = ((DETERMINERS | PREPOSITIONS | CONJUNCTIONS) - SEPARABLE) | word_set("o oh")
    EVERYDAY_WORDS = word_set("tag nacht immer lang jahre schon fort bald neu")
    HOMOGRAPHS = word_set("weg sucht flucht modern masse massen busse bussen schoss floss montage")
    MARKS = ",;:.!?"
    BARRED = """.*(fpurvff|svpx|sbgmr|jvpuf|ahggr|cbeab|artre|mvtrhare|fpujhpugry|xnanx|iretrjnygvt|znfgheo).*
    .*uhera?(fbua)? fpuynzcra? gvggra? zöfra? cvff.+ xnpx.* ohzfra nefpu.* cravf intvan fcrezn betnfzhf anmvf? uvgyref?
    fcnfgv?f? xeüccry zbuera? ghagra? genafra? zvffgrohegra?"""

    def spellings(self, key: str, own: Mapping[str, float], english: Mapping[str, float]) -> Iterable[str]:
        """A name has a capital as a noun does, but no inflections, and is about as common in English."""
        from simplemma import is_known, lemmatize

        if len(key) < 2 or not syllable_count(key):
            return []
        found, abroad = spellings(key), english.get(key, 0) / own[key] * (key not in ALSO_ENGLISH)
        found = [word for word in found if "ß" in word and key not in self.HOMOGRAPHS] or found  # not the Swiss way
        if key in self.SMALL_WORDS:
            return list(filter(str.islower, found)) or [key]
        name = abroad > 1 / 20 and not any(spellings(key + end) for end in ("e", "en", "n", "es"))
        nouns = [word for word in found if not (word.islower() or name) and is_known(word, "de")]
        words = []
        for word in (word for word in found if word.islower() and abroad < 3 and is_known(word, "de")):
            if (lemma := lemmatize(word, "de")) == word:
                words.append(word)
            elif lemma.islower() and not (nouns and lemma == word + "en"):  # schmerz is only Schmerz as a command
                nouns.append(word)
        return [*words, *nouns]

    def kinds(self, word: str, stress: str) -> list[str]:
        return ["article"] if word in ARTICLES else PROSODY.kinds(word, stress)

    def entries(self, key: str, lexicon: Lexicon) -> Iterator[Entry]:
        """A word rhymes from its last stress, or on a full last syllable that can take the beat, as in Ewigkeit."""
        for place, phones in enumerate(lexicon.plain(key)):
            kinds, rimes = self.kinds(key, stress := Pronunciation(phones).stress), rimes_of(phones)
            tail = len(stress) - len(stress.rstrip("0"))
            rime, tail = (rimes[0], tail) if tail < 2 else (rimes[-1], 0)
            rime = "" if rime.startswith("@") or kinds[-tail - 1] == "lesser-beside" else rime
            onset, vowel = " ".join(phones[: -len(rime.split())][-1:]), phones[0][-1].isdigit()
            yield Entry(
                " ".join(kinds), rime, onset, self.first_sound(phones), tail, 0.0, False, place > 0, False, vowel
            )

    def near_sound(self, rime: str) -> str:
        return rime.partition(" ")[2]

    def written(self, meter: Meter, steady: bool) -> Meter:
        patterns = tuple((ending, PROSODY.patterns(meter, ending)) for ending in ("", *ENDINGS))
        return meter if steady else Written(meter.foot, meter.length, meter.pattern, patterns)

    def strain(self, line: Line, meter: Meter) -> tuple[float, int] | None:
        return written_strain(line, meter)


diction = GermanDiction()
