"""Learn from unlabelled Spanish verse: lost accents, which vowels poets join, their rhythms, and their schemes.

Each round scans the corpus with the last round's tables, and counts what the poems' own measures called for.

python -m tools.spanish --data DIR
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from math import exp, log, prod
from pathlib import Path

from rondel.languages.es import fitting, scan, split_words, vowels
from rondel.languages.es.lexicon import PLAIN, SpanishLexicon, sound_out
from rondel.languages.es.rhymes import EAR
from rondel.languages.es.tables import TABLES
from rondel.languages.schemes import hear_schemes
from tools.corpora import as_lines, scheme_rows, unlabelled

PRIOR = 4.0  # sightings that the odds of a joint's wider kind are worth
WORTH = 0.6  # nats by which a row must differ from that kind
SUREST = 7.5
LENGTHS = (5, 6, 7, 8, 11)


def unmarked(text: str) -> str:
    return re.sub("(?<![gG])ü|ü(?![eiéí])", "u", text).replace("ï", "i")


def accents(words: Counter[str]) -> dict[str, str]:
    """For a spelling with no accent that is seldom a word itself, the word that it most likely is."""
    rows = {}
    for word, count in reversed(words.most_common()):
        bare = word.translate(PLAIN)
        if count >= 3 and len(word) > 2 and not {"ï", "ü"} & set(word) and words[bare] < count / 6:
            if sound_out(bare) != sound_out(word) and not (word[-1] in "áéó" and len(word) > 4):  # canto and cantó
                rows[bare] = word
    return rows


def joint_rows(readings: Iterable[fitting.Reading]) -> dict[str, str]:
    counts: dict[str, Counter[bool]] = defaultdict(Counter)
    wider = {}
    for reading in readings:
        for at, joint in enumerate(reading.vowels.joints):
            for name, kind in pairwise(joint.names):
                counts[name][(joint.odds > 0) != (at in reading.licences)] += 1
                wider[name] = kind

    def odds(name: str) -> float:
        if name not in wider:
            return vowels.USUAL[name]
        chance = 1 / (1 + exp(-(prior := odds(wider[name]))))
        own = log((counts[name][True] + PRIOR * chance) / (counts[name][False] + PRIOR * (1 - chance)))
        return max(min(own, SUREST), -SUREST) if abs(own - prior) > WORTH and not name.endswith(" ") else prior

    return {name: f"{odds(name):.1f}" for name in wider if odds(name) != odds(wider[name])}


def rhythm_rows(stresses: Sequence[str]) -> dict[str, str]:
    """Against a chain of stresses that looks two syllables back, and knows nothing of a line."""
    runs = Counter(
        own[at : at + 3] for stress in stresses for own in ["10" + stress[:-2]] for at in range(len(own) - 2)
    )

    def chained(stress: str) -> float:
        own = "10" + stress[:-1]
        triples = (own[at : at + 3] for at in range(len(own) - 2))
        return prod(runs[run] / (runs[run[:2] + "0"] + runs[run[:2] + "1"]) for run in triples)

    counts, rows = Counter(stresses), {}
    for length in LENGTHS:
        every = {(own := "".join(body) + "10"): chained(own) for body in product("01", repeat=length - 2)}
        seen, scale = sum(counts[stress] for stress in every), sum(every.values())
        rows[f"{length} syllables"] = str(seen)
        for stress, chance in every.items():
            cost = log((seen * chance / scale + 2) / (counts[stress] + 0.5))
            rows[stress] = f"{min(cost, fitting.UNHEARD):.1f}"
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    # With the marks of diéresis taken off, the words that often have it are learned for texts that do not mark it.
    poems = [[list(map(unmarked, stanza)) for stanza in poem] for poem in unlabelled(args.data, "es")]
    words = Counter(word.key for poem in poems for stanza in poem for line in stanza for word in split_words(line))
    TABLES.save_table("accents", accents(words))
    for name in ("joints", "rhythms", "schemes"):
        TABLES.save_table(name, {})
    for left in reversed(range(args.rounds)):
        for kept in (vowels._between, fitting.rhythm_cost):
            kept.cache_clear()
        lexicon, readings = SpanishLexicon(), list[fitting.Reading]()
        for poem in poems[:: 4 if left else 1]:
            if (scansion := scan(as_lines(poem, lexicon))).prevailing:
                counts = Counter(len(path.stress) for path in scansion.paths)
                sure = {length for length in LENGTHS if counts[length] > max(len(scansion.paths) / 5, 3)}
                readings += [path for path in scansion.paths if len(path.stress) in sure]
        TABLES.save_table("joints", joint_rows(readings))
        TABLES.save_table("rhythms", rhythm_rows([reading.stress for reading in readings]))
    TABLES.save_table("schemes", scheme_rows([hear_schemes(as_lines(poem, lexicon), EAR) for poem in poems], 12))


if __name__ == "__main__":
    main()
