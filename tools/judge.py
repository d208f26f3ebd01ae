"""Fit the judge of an adapter that ships, on lines that the writer itself tried.

python -m tools.judge write WORK [--briefs START:STOP:STEP] [--effort E]
python -m tools.judge fit WORK

`write` writes to the briefs in `tools/data/judge/briefs.txt`. For each, it leaves in WORK a sheet of every line that a
particle finished, and what the model's states were. Raters follow `RUBRIC`, and put their marks in
WORK/NUMBER.RATER.marks. `fit` holds out one brief in five to report on, and then leaves WORK/judge.safetensors.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from rondel.api.poem import words_request
from rondel.decoding.interface import Floats
from rondel.verse.domain import verse_form
from rondel.verse.request import PoemRequest
from rondel.verse.writer.briefs import first_search
from rondel.verse.writer.composition import lines_of
from rondel.verse.writer.constraint import InText, VerseState
from rondel.verse.writer.judge import Judge, Weights
from rondel.verse.writer.spelling import Speller

BRIEFS = Path(__file__).parent / "data" / "judge" / "briefs.txt"
RUBRIC = """A sheet has a brief, and numbered lines that a program tried at each place of a poem, after the lines shown.
The poem is to be read out as it stands. Judge each numbered line by itself, where it stands, and answer with a row
for each: its number, a colon, and a mark.

    0  sound: natural, sensible English that fits the brief. Being plain or dull is no fault. A line may run on, unless
       it ends on a full stop or is the poem's last.
    1  doubtful: a little awkward, padded or odd, but many would let it pass.
    2  faulty: ungrammatical, senseless here, at odds with the brief or the occasion, in a word order that nobody would
       speak, or ending on a word that is there only for the rhyme. Whoever asked for the poem would have to change it.

Add an f, as in "7: 0f", if the line garbles, changes or reverses a fact or a name, or if a fact is due by its end and
has not been said truly. Other words for the same thing are fine."""
FAULTINESS = {"0": 0.0, "1": 0.5, "2": 1.0, "f": 1.0}
HELD = 5
PENALTY = 1.0

Poem = tuple[str, ...]  # as far as the line that is judged


class Recorder(Judge):
    """Keeps what it read of each whole line. With no weights, it finds all lines alike."""

    def __init__(self, weights: Weights, speller: Speller, strictness: float) -> None:
        super().__init__(weights, speller, strictness if weights else 0)
        self.read: dict[Poem, tuple[Floats, Sequence[float]]] = {}

    def log_odds(self, states: Floats, surprises: Sequence[float], ended: VerseState | None) -> float:
        if ended:
            closing = ended.branches[0] if ended.position.text else None  # a last line waits for a blank one
            position = closing.move.then() if isinstance(closing, InText) else ended.position
            self.read[tuple(lines_of(position))] = states, surprises
        return super().log_odds(states, surprises, ended) if self._weights else 0


def sheet(request: PoemRequest, poems: Sequence[Poem]) -> str:
    assert request.form
    rows = [f"# {request.topic}", *(f"({chr(ord('a') + at)}) {fact}" for at, fact in enumerate(request.facts))]
    after = defaultdict(list)
    for number, poem in enumerate(poems, 1):
        after[poem[:-1]].append(f"{number:3} {poem[-1]}")
    for before, lines in sorted(after.items(), key=lambda item: len(item[0])):
        due = [f"({chr(ord('a') + at)})" for at, span in enumerate(request.spans) if len(before) in span[-1:]]
        head = f"Line {len(before) + 1} of {len(request.form)}" + f", by whose end {' '.join(due)} is due" * bool(due)
        rows += ["", head + ", after:" * bool(before), *(f"    {line}" for line in before), *lines]
    return "\n".join(rows) + "\n"


def write(args: argparse.Namespace) -> None:
    args.work.mkdir(parents=True, exist_ok=True)
    briefs = list(enumerate(BRIEFS.read_text("utf-8").splitlines()))
    for number, row in briefs[slice(*(int(part) if part else None for part in args.briefs.split(":")))]:
        _, shape, topic, *facts = row.split(" | ")
        request = words_request(topic, effort=args.effort, say=facts)
        request = replace(request, form=verse_form(*shape.split("; ")), profile=request.profile.for_briefs())
        search, model = first_search(request, number), request.profile.load()
        own = replace(search.prepare(model, Recorder), budget=0)
        recorder = own.judge
        assert isinstance(recorder, Recorder), "the adapter's folder needs a judge's file, if an empty one"
        best = next(own.candidates(number, args.particles, lambda progress, states: None), None)
        states, surprises = zip(*recorder.read.values())
        tensors = {"states": np.concatenate(states).astype(np.float16), "surprises": np.concatenate(surprises)}
        about = {"lengths": json.dumps(list(map(len, states))), "poems": json.dumps(list(recorder.read))}
        save_file(tensors, args.work / f"{number}.safetensors", about)
        (args.work / f"{number}.sheet").write_text(sheet(search.request, list(recorder.read)), encoding="utf-8")
        print(f"# {number}. {topic}: {' '.join(facts)}", *(best[0] if best else ()), sep="\n", flush=True)


class Rated(NamedTuple):
    """`faulty` is from 0 to 1, the mean over the raters."""

    brief: int
    poem: Poem
    states: Floats
    surprises: list[float]
    faulty: float


def rated(work: Path) -> Iterator[Rated]:
    for path in sorted(work.glob("[0-9]*.safetensors")):
        marks = defaultdict(list)
        for file in work.glob(f"{path.stem}.*.marks"):
            for number, mark in re.findall(r"(?m)^ *(\d+): *([012]f?)", file.read_text("utf-8")):
                marks[int(number)].append(max(map(FAULTINESS.__getitem__, mark)))
        with safe_open(path, "np") as saved:
            lengths, poems = (json.loads(saved.metadata()[name]) for name in ("lengths", "poems"))
            read = [np.split(saved.get_tensor(name), np.cumsum(lengths)) for name in ("states", "surprises")]
        for number, (poem, states, surprises) in enumerate(zip(poems, *read), 1):
            if number in marks:
                yield Rated(int(path.stem), tuple(poem), states, surprises.tolist(), fmean(marks[number]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    one = commands.add_parser("write")
    one.add_argument("work", type=Path)
    one.add_argument("--briefs", default=":")
    one.add_argument("--effort", default="normal")
    one.add_argument("--particles", type=int, default=8)
    one.set_defaults(run=write)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
