"""Agreement of the ABC reader with abc2midi, in pitches and onsets; and its speed against music21.

python benchmarks/abc_oracle.py --data DIR
"""

import argparse
import re
import subprocess
import tempfile
import time
from pathlib import Path

import mido

from rondel import RondelError
from rondel.files import read_text
from rondel.music.abc.reader import parse_abc, split_tunes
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
    """(pitch, onset from the first note) of the top notes that abc2midi plays."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tune.abc").write_text(plain(rows), encoding="utf-8")
        subprocess.run(["abc2midi", "tune.abc", "-o", "tune.mid", "-silent"], cwd=folder, capture_output=True)
        if not Path(folder, "tune.mid").exists():
            return []
        file = mido.MidiFile(Path(folder, "tune.mid"))
    notes: list[tuple[int, float]] = []
    now = 0.0
    for message in mido.merge_tracks(file.tracks):
        now += message.time / file.ticks_per_beat
        if message.type == "note_on" and message.velocity:
            if notes and now - notes[-1][1] < 0.05:  # it spreads a chord a little
                notes[-1] = max(message.note, notes[-1][0]), notes[-1][1]
            else:
                notes.append((message.note, now))
    return [(pitch, onset - notes[0][1]) for pitch, onset in notes]


def agrees(rows: list[str]) -> bool:
    try:
        notes = parse_abc(rows).notes
    except RondelError:
        return False
    theirs = oracle(rows)
    return len(notes) == len(theirs) and all(
        note.pitch == pitch and abs((note.start - notes[0].start) / QUARTER - onset) < 0.05
        for note, (pitch, onset) in zip(notes, theirs)
    )


def collections(data: Path) -> dict[str, list[list[str]]]:
    nottingham = sorted((data / "music" / "corpora" / "nottingham").glob("*.abc"))
    files = {"O'Neill's": book("oneills1850"), "Ryan's": book("ryansMammoth"), "Nottingham": nottingham}
    return {name: [rows for path in paths for _, rows in split_tunes(read_text(path))] for name, paths in files.items()}


def main() -> None:
    from music21 import converter

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    tunes = collections(parser.parse_args().data)
    for name, found in tunes.items():
        print(f"{name}: {sum(map(agrees, found)) / len(found):.1%} of {len(found)} tunes")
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
