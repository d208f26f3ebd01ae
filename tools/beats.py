"""Learn how poets place each word against the beat, by scanning the corpus and counting, a few times over.

python -m tools.beats --data DIR

This is for English. `tools.german` does the same for German.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import exp, log
from pathlib import Path

from rondel.languages import Line, language_of
from rondel.languages.beats.evidence import log_odds, prior_ways, probability
from rondel.languages.beats.poem import scan
from rondel.languages.beats.prosody import prosody_of
from rondel.research.poem_corpus import training_poems

PRIOR = 6.0  # how many sightings the rules of thumb are worth
LEAST = 4  # sightings of a word for it to get rows
# The most that a way of saying a word may cost. The corpus is mostly duple verse of the nineteenth century,
# which elides far more than speech does, and sounds "-ed" far less than older verse.
CEILINGS = {"": 1.5, "sounded": 4.2, "drawn": 4.2, "elided": 3.5}

# A word, its stress, whether the meter is triple, and the beats it was given.
Sighting = tuple[str, str, bool, str]


def sightings(code: str, stanzas: list[list[str]]) -> list[Sighting]:
    lines = [[Line(text, language_of(code).standard_lexicon()) for text in stanza] for stanza in stanzas]
    scansion = scan(lines)
    if scansion.meter_type.loose:  # its beats are too uncertain to learn from
        return []
    found = []
    for line, path in zip((line for stanza in lines for line in stanza), scansion.paths):
        marks = iter(path.stress)
        for word, way in zip(line.words, path.reading.ways if path.strain < 16 else ()):
            beats = "".join(next(marks) for _ in way.odds)
            if len(beats) != 1 or not (word.pause or word is line.words[-1]):
                found.append((word.key, way.stress, scansion.meter_type.triple, beats))
    return found


def estimate(counts: Counter[Sighting], code: str, least: int) -> dict[str, str]:
    lexicon = language_of(code).standard_lexicon()
    by_word: dict[str, list[tuple[str, bool, str, int]]] = {}
    for (word, stress, triple, beats), count in counts.items():
        by_word.setdefault(word, []).append((stress, triple, beats, count))
    rows = defaultdict(list)
    for word, seen in by_word.items():
        if sum(count for *_, count in seen) < least:
            continue
        ways = prior_ways(word, lexicon.pronunciations(word), prosody_of(lexicon))
        total = sum(exp(-way.cost) for way in ways)
        uses = [
            sum(n for stress, *_, n in seen if stress == way.stress) + PRIOR * exp(-way.cost) / total for way in ways
        ]
        for way, used in zip(ways, uses):
            figures = [min(log(max(uses) / used), CEILINGS.get(way.change, 6.5))]
            for place, priors in enumerate(way.odds):
                shift = 0.0
                for triple, prior in zip((False, True), priors):
                    here = [(beats[place], n) for stress, t, beats, n in seen if (stress, t) == (way.stress, triple)]
                    on = sum(n for beat, n in here if beat == "1") + PRIOR * probability(prior + shift)
                    odds = min(max(log_odds(on / (sum(n for _, n in here) + PRIOR)), -6.0), 5.5)
                    figures.append(odds)
                    shift = odds - prior
            rows[word].append(" ".join([way.stress, *(f"{figure:.1f}" for figure in figures)]))
    return {word: "|".join(ways) for word, ways in rows.items()}


def learn_beats(poems: Sequence[list[list[str]]], code: str, rounds: int, least: int = LEAST) -> None:
    tables = prosody_of(language_of(code).standard_lexicon()).tables
    tables.save_table("beats", {})
    for remaining in reversed(range(rounds)):
        with ProcessPoolExecutor() as pool:
            scanned = pool.map(partial(sightings, code), poems[:: 4 if remaining else 1], chunksize=50)
            tables.save_table("beats", estimate(Counter(one for found in scanned for one in found), code, least))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=2)
    args = parser.parse_args()
    learn_beats(list(training_poems(args.data)), "en", args.rounds)


if __name__ == "__main__":
    main()
