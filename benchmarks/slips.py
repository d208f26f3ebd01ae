"""Put slips into poems, and see which lines `check` faults when it is given no form.

python benchmarks/slips.py --data DIR [--tuning] [--poems N] [--show]

The poems are the openings, of 4 to 24 lines, of those in the Chicago rhyme corpus, split by poet as in `analysis.py`.
One of under eight lines gets one slip, and any other two. A missed rhyme is found if a fault names its line.
Poems whose meter is found to be tight before the slips are also counted apart.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from analysis import half

import rondel
from rondel.form.model import cut
from rondel.languages import Lexicons, Line

BY_STRESS = {
    "1": "bright cold house road hand stone field cup warm dog bread loud",
    "10": "quiet little golden morning window yellow gentle river garden heavy",
    "01": "guitar again beyond machine hotel serene across alone balloon polite",
}
WORDS = {stress: words.split() for stress, words in BY_STRESS.items()}
KINDS = ("two syllables more", "two syllables fewer", "a missed rhyme", "one syllable more or fewer", "a turned stress")


def stress(word: str) -> str:
    lexicon = Lexicons().of()
    found = "".join(lexicon.pronunciations(key)[0].stress for key in Line(word, lexicon).keys).replace("2", "0")
    return "1" if len(found) == 1 else found


def slipped(line: str, kind: str, rhymed: bool, rng: random.Random) -> str | None:
    """None if the line cannot have such a slip."""
    words = line.split()
    if len(words) < 4:
        return None
    inner = rng.sample(range(1, len(words) - 1), len(words) - 2)
    size = 2 if kind.startswith("two") else 1
    if kind == KINDS[0] or (kind == KINDS[3] and rng.random() < 0.5):
        words.insert(inner[0], rng.choice(WORDS["10"[:size]]))
    elif kind in (KINDS[1], KINDS[3]):
        runs = (slice(at, end) for at in inner for end in (at + 1, at + 2) if end < len(words))
        del words[next((run for run in runs if len(stress(" ".join(words[run]))) == size), slice(0))]
    elif kind == KINDS[2] and rhymed and stress(words[-1]) in WORDS:
        ending = Line(line, Lexicons().of()).language.ending
        sound = ending(Line(line, Lexicons().of()))
        others = [word for word in WORDS[stress(words[-1])] if ending(Line(word, Lexicons().of())).rimes != sound.rimes]
        words[-1] = rng.choice(others)
    elif kind == KINDS[4] and (at := next((at for at in inner if stress(words[at]) in ("01", "10")), 0)):
        words[at] = rng.choice(WORDS[stress(words[at])[::-1]])
    return " ".join(words) if words != line.split() else None


def openings(data: Path, tuning: bool, rng: random.Random) -> Iterator[tuple[list[list[str]], list[str]]]:
    poems = list(half(data, "gold_rhyme_chicago", tuning))
    for poem in rng.sample(poems, len(poems)):
        most = rng.choice((8, 16, 24))
        count = sum(total <= most for total in accumulate(map(len, poem["stanzas"])))
        if sum(map(len, poem["stanzas"][:count])) >= 4:
            yield poem["stanzas"][:count], poem["schemes"][:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--poems", type=int, default=600)
    parser.add_argument("--show", action="store_true", help="print each poem that is judged wrongly")
    args = parser.parse_args()
    rng, made, found = random.Random(0), defaultdict(Counter), defaultdict(Counter)
    for number, (stanzas, schemes) in zip(range(args.poems), openings(args.data, args.tuning, rng)):
        lines, slips = [line for stanza in stanzas for line in stanza], {}
        rhymed = [scheme.count(letter) > 1 for scheme in schemes for letter in scheme]
        for at in rng.sample(range(len(lines)), len(lines)):
            kind = KINDS[(number + 2 * len(slips)) % len(KINDS)]
            if len(slips) <= (len(lines) >= 8) and (line := slipped(lines[at], kind, rhymed[at], rng)):
                lines[at], slips[at] = line, kind
        report = rondel.check(list(map(list, cut(lines, map(len, stanzas)))))
        named = [{one.number - 1, one.link.to if one.link else one.number - 1} for one in report.faults if one.number]
        missed = [at for at in slips if not any(at in some for some in named)]
        wrong = {max(some) for some in named if some.isdisjoint(slips)}
        tight = all(slot.traits.get("tight") for slot in rondel.check(stanzas).form.slots)
        for group in ("all", "tight")[: 1 + tight]:
            made[group].update(slips.values(), sound=len(lines) - len(slips), poems=1)
            found[group].update((slips[at] for at in slips if at not in missed), sound=len(wrong))
        if args.show and (wrong or any(slips[at] in KINDS[:3] for at in missed)):
            rows = (f"{at + 1:2} {line}  {slips.get(at, '').upper()}" for at, line in enumerate(lines))
            print("", report.form.about, schemes, *rows, report, sep="\n")
    for group, counts in made.items():
        print(f"{group}: {counts['poems']} poems")
        for kind in (*KINDS, "sound"):
            print(f"  {kind}: {found[group][kind]} of {counts[kind]} faulted ({found[group][kind] / counts[kind]:.1%})")


if __name__ == "__main__":
    main()
