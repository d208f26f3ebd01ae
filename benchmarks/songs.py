"""Songs against people's: stress on the beat and range, beside the Open Hymnal's; hyphens; and chords.

python benchmarks/songs.py --data DIR [--tuning] [--written N]

Settings were chosen on half of the hymns, words and tunes, which `--tuning` shows.
"""

import argparse
import re
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean, median

from topics import FINAL, topics

import rondel
from rondel.files import read_text
from rondel.languages.en.hyphens import divide
from rondel.languages.en.lexicon import EnglishLexicon
from rondel.music.chords import with_chords
from rondel.music.symbols import chord_pitches
from rondel.research.poem_corpus import records

LEXICON = EnglishLexicon()
FORMS = ("ballad", "verse-chorus", "limerick", "quatrain", "triolet")


def accents(tune: rondel.Tune) -> Iterator[tuple[bool, bool]]:
    """For each word of several syllables: is its stress no weaker than its neighbours in the word, and in the line?

    Only the printed lyrics and the dictionary are used, so that people's songs are judged as Rondel's are.
    """
    starts = [span.start for span in tune.spans]

    def strength(tick: int) -> int:
        span = tune.spans[bisect_right(starts, tick) - 1]
        return span.time.strength(tick - span.start - span.length * (not span.bar))

    strengths, first = [strength(tick) for tick, _ in tune.lyrics], 0
    for last, (_, text) in enumerate(tune.lyrics):
        if text.endswith("-"):
            continue
        word = re.sub(r"[^a-z']", "", "".join(text for _, text in tune.lyrics[first : last + 1]).lower()).strip("'")
        said = [sound.stress for sound in LEXICON.pronunciations(word)] if word and LEXICON.knows(word) else []
        if last > first and (stress := next((s for s in said if len(s) == last + 1 - first and "1" in s), None)):
            at = first + stress.index("1")
            near = (strengths[max(at - 1, low) : min(at + 1, high) + 1] for low, high in ((first, last), (0, 10**9)))
            yield tuple(strengths[at] == max(beats) for beats in near)
        first = last + 1


def report(name: str, tunes: list[rondel.Tune]) -> None:
    words = [word for tune in tunes for word in accents(tune)]
    spans = [max(n.pitch for n in tune.notes) - min(n.pitch for n in tune.notes) for tune in tunes]
    slurred = fmean(len(tune.notes) / len(tune.lyrics) for tune in tunes)
    shares = " | ".join(f"{fmean(column):.1%}" for column in zip(*words))
    print(f"| {name} | {len(tunes)} | {len(words)} | {shares} | {median(spans):g} | {slurred:.2f} |", flush=True)


def hyphens(paths: list[Path], tuning: bool) -> None:
    printed: dict[str, Counter] = {}
    for row in (row for path in paths for row in read_text(path).lower().splitlines() if row.startswith("w:")):
        for word in re.findall(r"(?<![\w'-])(?<!- )(?:[a-z]+- ?)+[a-z]+(?![\w'-])", row):
            printed.setdefault(re.sub("- ?", "", word), Counter())[word.replace(" ", "")] += 1
    right = []
    for word, ways in printed.items():
        theirs = ways.most_common(1)[0][0]
        said = [sound for sound in LEXICON.pronunciations(word) if len(sound.stress) == theirs.count("-") + 1]
        if said and half(word, tuning):
            cuts = divide(word, said[0].phones)
            mine = "-".join(word[a:b] for a, b in zip([0, *cuts], [*cuts, None]))
            right += [(mine in ways, ways.total())]
            if tuning and mine not in ways:
                print(f"{mine}/{theirs}", end=" ")
    by_use = sum(ok * count for ok, count in right) / sum(count for _, count in right)
    print(
        f"Hyphens as the hymnal has them: {fmean(ok for ok, _ in right):.1%} of {len(right)} words; {by_use:.1%} by use"
    )


def chords(tunes: list[rondel.Tune]) -> None:
    def at_bars(tune: rondel.Tune) -> list[list[int]]:
        starts = [start for start, _ in tune.chords]
        return [
            chord_pitches(tune.chords[max(bisect_right(starts, s.start) - 1, 0)][1])[:3] for s in tune.spans if s.bar
        ]

    same, tonic = [], []
    for tune in tunes:
        theirs, ours = at_bars(tune), at_bars(with_chords(rondel.Tune(tune.notes, tune.spans)))
        same += [a == b for a, b in zip(theirs, ours)]
        tonic += [chord[:1] == [tune.key.tonic] for chord in theirs]
    print(
        f"Nottingham's triad: {fmean(same):.1%} of {len(same)} bars, {len(tunes)} tunes; {fmean(tonic):.1%} are tonic"
    )


def half(name: str, tuning: bool) -> bool:
    return zlib.crc32(name.encode()) % 2 == tuning


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--written", type=int, default=20, help="songs for which Rondel writes words, in each way")
    args = parser.parse_args()
    music = args.data / "music" / "corpora"

    def tunes_in(folder: str) -> list[rondel.Tune]:
        paths = sorted((music / folder).rglob("*.abc"))
        found = (tune for path in paths for _, tune in rondel.pieces(path, skip=lambda error: None))
        return [tune for tune in found if half(tune.title, args.tuning)]

    hyphens(sorted((music / "openhymnal").rglob("*.abc")), args.tuning)
    folk = tunes_in("nottingham")
    chords([tune for tune in folk if tune.chords])
    hymns = [tune for tune in tunes_in("openhymnal") if tune.lyrics and not any(bar.excess for bar in tune.bars)]
    lyrics = (row["stanzas"][:3] for row in records(args.data, "lyrics") if half(str(row["stanzas"]), args.tuning))
    poems = list(islice((poem for poem in lyrics if 4 <= sum(map(len, poem)) <= 24), 0, 500, 5))
    print("| Songs | Count | Words | In the word | In the line | Range | Notes a syllable |")
    report("Open Hymnal", hymns)
    report("People's words, new tunes", [rondel.song(words=poem, seed=at).tune for at, poem in enumerate(poems)])
    report("People's words, people's tunes", [rondel.song(words=a, tune=b).tune for a, b in zip(poems, hymns)])
    subjects = list(enumerate(topics(FINAL)[: args.written]))
    if subjects:
        airs = [tune for pair in zip(hymns, folk[::20]) for tune in pair]
        options = {"effort": "fast"}
        report(
            "New words, new tunes", [rondel.song(t, form=FORMS[at % 5], seed=at, **options).tune for at, t in subjects]
        )
        report(
            "New words, people's tunes", [rondel.song(t, tune=airs[at], seed=at, **options).tune for at, t in subjects]
        )


if __name__ == "__main__":
    main()
