"""Agreement of the ABC reader with abc2midi, in pitches and onsets; and its speed against music21.

python benchmarks/abc_oracle.py --data DIR [--show]

The cause of a disagreement is found by spelling out, in the tune's text, what ABC 2.1 says of one such case, and asking
abc2midi again. `--show` prints the tunes that have no known cause.
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import mido

from rondel import RondelError
from rondel.files import read_text
from rondel.music.abc.book import split_tunes
from rondel.music.abc.reader import parse_abc
from rondel.music.time import QUARTER
from rondel.research.tune_corpus import book


def plain(rows: list[str]) -> str:
    """The tune less what abc2midi would perform: ornaments, accompaniment, and a hornpipe's swing."""
    kept = []
    for row in rows:
        if not re.match(r"[A-Za-z]:(?![|:])", row):
            row = re.sub(
                r'\[[A-Z]:[^\]]*\]|("[^"]*"|\{[^}]*\}|![^!\s|]*!|[~.HLMRSTO])', lambda m: "" if m[1] else m[0], row
            )
        if not row.startswith("R:"):
            kept.append(row.replace("Y:", "P:", 1) if row.startswith("Y:") else row)
        if row.startswith("K:"):
            kept.append("%%MIDI ratio 3 1")
    return "\n".join(kept) + "\n"


def oracle(rows: list[str]) -> list[tuple[int, float]]:
    return midi_of(plain(rows))


def midi_of(text: str) -> list[tuple[int, float]]:
    """(pitch, onset from the first note) of the top notes that abc2midi plays."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tune.abc").write_text(text, encoding="utf-8")
        subprocess.run(["abc2midi", "tune.abc", "-o", "tune.mid", "-silent"], cwd=folder, capture_output=True)
        if not Path(folder, "tune.mid").exists():
            return []
        file = mido.MidiFile(Path(folder, "tune.mid"))
    notes: list[tuple[int, float]] = []
    now = last = 0.0
    for message in mido.merge_tracks(file.tracks):
        now += message.time / file.ticks_per_beat
        if message.type == "note_on" and message.velocity:
            if notes and now - last < 0.022:  # it spreads a chord a little
                notes[-1] = max(message.note, notes[-1][0]), notes[-1][1]
            else:
                notes.append((message.note, now))
            last = now
    return [(pitch, onset - notes[0][1]) for pitch, onset in notes]


def agrees(rows: list[str], asked: list[str] | None = None) -> bool:
    """Whether abc2midi, given the rows that it is `asked` to play, has Rondel's notes for `rows`."""
    try:
        notes = parse_abc(plain(rows).splitlines()).notes
    except RondelError:
        return False
    theirs = oracle(asked or rows)
    return len(notes) == len(theirs) and all(
        note.pitch == pitch and abs((note.start - notes[0].start) / QUARTER - onset) < 0.05
        for note, (pitch, onset) in zip(notes, theirs)
    )


def in_music(rows: list[str], rewrite: Callable[[str], str]) -> list[str]:
    rows = plain(rows).splitlines()
    start = next(at for at, row in enumerate(rows) if row.startswith("K:")) + 2
    return rows[:start] + rewrite("\n".join(rows[start:])).splitlines()


def opened(music: str, at_double_bars: bool = True) -> str:
    """With an opening sign for each repeat: after the last repeat, or perhaps the last double bar (section 4.8)."""
    cells = ["", *re.split(r"((?:::|:*\[?\|[|\]]*:*)(?:\s*\[?\d)?|\[\d)", music.replace("[|]", "|"))]
    start, begun, ending = 0, False, ""
    for at in range(2, len(cells), 2):
        sign = cells[at]
        double, number = re.search(r"\|\||\|]|\[\|", sign), re.sub(r"\D", "", sign)
        if sign.startswith(":") and not begun:
            cells[start] += " |:"
            begun = True
        if (sign.startswith(":") and not number) or sign.endswith(":") or (double and ending > "1"):
            start, begun = at, sign.endswith(":")
        elif double and at_double_bars and not begun and ending != "1" and not number:
            start = at
        ending = number or ending * ((not double and ":" not in sign) or ending == "1")
    return "".join(cells)


def timed_tuplets(music: str) -> str:
    return re.sub(r"\(([579])(?!:)", r"(\1:2:\1", music)


def cause(rows: list[str]) -> str:
    """It begins with "wrong" if the standard shows abc2midi to be, and with "open" if the standard allows both."""
    if agrees(rows, in_music(rows, timed_tuplets)):
        return "wrong: (5, (7 and (9 are not played in the time of two"
    if agrees(rows, in_music(rows, lambda music: opened(timed_tuplets(music).replace("|:|", ":|")))):
        if re.search(r"\|:\|", "".join(rows)):
            return "open: a bar line is written |:|"
        if oracle(rows) == oracle(in_music(rows, lambda music: opened(music, at_double_bars=False))):
            return "open: a repeat with no opening sign may go back to a double bar, or past it"
        return "wrong: a repeat with no opening sign is not taken, or goes back to a place that is neither"
    signs = " ".join(re.findall(r":*\|[|\]]*:*\[?\d?|::|\[\d", plain(rows).partition("\nK:")[2]))
    if re.search(r"2[| ]* :\||\|:[|\] ]* \|*:", signs):
        return "open: a second ending is closed by a repeat sign, or a repeat is opened and never closed"
    note = r"[\^_=]?[A-Ga-gz][,']*([\d/]*)"
    unequal = any(a != b for a, b in re.findall(rf"(?={note}[-() ]*[<>]+[(u v]*{note})", plain(rows)))
    if unequal or re.search(r"\(3\w{3} ?>|[<>]\S{1,3}[<>]", plain(rows)):
        if len(oracle(rows)) == len(parse_abc(plain(rows).splitlines()).notes):
            return "open: a broken rhythm joins notes of different lengths"
    return "other"


def collections(data: Path) -> dict[str, list[list[str]]]:
    nottingham = sorted((data / "music" / "corpora" / "nottingham").glob("*.abc"))
    files = {"O'Neill's": book("oneills1850"), "Ryan's": book("ryansMammoth"), "Nottingham": nottingham}
    return {name: [rows for path in paths for _, rows in split_tunes(read_text(path))] for name, paths in files.items()}


def main() -> None:
    from music21 import converter

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--show", action="store_true")
    args, causes = parser.parse_args(), Counter()
    for name, found in (tunes := collections(args.data)).items():
        differing = [(rows, cause(rows)) for rows in found if not agrees(rows)]
        print(f"{name}: {1 - len(differing) / len(found):.1%} of {len(found)} tunes")
        causes.update(why for _, why in differing)
        print(*(plain(rows) for rows, why in differing if why == "other" and args.show), sep="\n", end="")
    print(*(f"{count:4} {why}" for why, count in causes.most_common()), sep="\n")
    agreed = sum(map(len, tunes.values())) - causes.total()
    for left_out in (("wrong",), ("wrong", "open")):
        counted = sum(count for why, count in causes.items() if not why.startswith(left_out))
        print(f"Without those that are {' or '.join(left_out)}: {agreed / (agreed + counted):.2%}")
    texts = ["\n".join(rows) + "\n" for rows in tunes["Ryan's"][::10]]
    clock = [time.perf_counter()]
    for read in (
        lambda text: parse_abc(next(split_tunes(text))[1]),
        lambda text: converter.parseData(text, format="abc"),
    ):
        for text in texts:
            read(text)
        clock.append(time.perf_counter())
    ours, theirs = clock[1] - clock[0], clock[2] - clock[1]
    print(f"{len(texts)} tunes: Rondel {ours:.2f} s, music21 {theirs:.1f} s, {theirs / ours:.0f} times as long")


if __name__ == "__main__":
    main()
