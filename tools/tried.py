"""Lines that the writer tried, and their model-labelled ratings. They train its adapter and its judges.

python -m tools.tried write WORK [--language es|de] [--briefs START:STOP:STEP] [--particles N] [--temperature T]
python -m tools.tried keep WORK [--language es|de]

`write` writes to the briefs and mends the drafts in `tools/data/judge/briefs-LANGUAGE.txt`, and leaves in WORK a sheet
of the lines that particles finished. Raters follow `RUBRIC`, and put their marks in WORK/SHEET.RATER.marks. `keep` adds
those to `rated-LANGUAGE.jsonl`.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from rondel.api.poem import words_request
from rondel.decoding import Particle
from rondel.languages import Lexicons
from rondel.models.load import LanguageModel
from rondel.verse.domain import verse_form
from rondel.verse.request import PoemRequest
from rondel.verse.writer.briefs import first_search
from rondel.verse.writer.composition import lines_of
from rondel.verse.writer.constraint import VerseState
from rondel.verse.writer.passages import TEMPERATURE
from rondel.verse.writer.search import PoemSearch
from rondel.verse.writer.spelling import Speller

DATA = Path(__file__).parent / "data" / "judge"
RUBRIC = """A sheet has a brief, and numbered lines that a program tried at each place of a poem, after the lines shown.
The poem is to be read out as it stands. Judge each numbered line by itself, where it stands, and answer with a row
for each: its number, a colon, and a mark.

    0  sound: natural, sensible wording that fits the brief. Being plain or dull is no fault. A line may run on, unless
       it ends on a full stop or is the poem's last.
    1  doubtful: a little awkward, padded or odd, but many would let it pass.
    2  faulty: ungrammatical, senseless here, at odds with the brief or the occasion, in a word order that nobody would
       speak, or ending on a word that is there only for the rhyme. Whoever asked for the poem would have to change it.

Add an f, as in "7: 0f", if the line garbles, changes or reverses a fact or a name, or if a fact is due by its end and
has not been said truly. Other words for the same thing are fine. Where a poet's line is being mended, judge the new one
between the lines before and after it, and add an f if it loses or changes what the poet meant.

A dropped article, a wrong preposition or a senseless filler is a 2. An earlier line's fault does not count."""
FAULTINESS = {"0": 0.0, "1": 0.5, "2": 1.0, "f": 1.0}
HELD = 5  # one brief in so many is held out

Poem = tuple[str, ...]  # as far as the line that is rated
Fed = tuple[int, ...]  # a token and its guides, as rows of the model's embedding


def briefs(language: str) -> list[str]:
    return (DATA / f"briefs-{language}.txt").read_text("utf-8").splitlines()


def rated(language: str) -> Path:
    return DATA / f"rated-{language}.jsonl"


def request_for(number: int, language: str = "en") -> PoemRequest:
    kind, shape, *texts = briefs(language)[number].split(" | ")
    topic, *facts = [""] if kind == "draft" else texts
    request = words_request(Lexicons(language).of(), topic, say=facts)
    request = replace(request, form=verse_form(*shape.split("; ")), profile=request.profile.for_briefs())
    return request.with_draft(texts, locked=()) if kind == "draft" else request


def sheet(request: PoemRequest, poems: Sequence[Poem]) -> str:
    assert request.form
    rows = [
        f"# {request.topic or 'A draft, whose starred lines are mended'}",
        *(f"({chr(ord('a') + at)}) {fact}" for at, fact in enumerate(request.facts)),
    ]
    rows += [f"{'*' if at in request.mended else ' '}   {line}" for at, line in enumerate(request.draft)]
    after = defaultdict(list)
    for number, poem in enumerate(poems, 1):
        if not request.draft or len(poem) - 1 in request.mended:
            after[poem[:-1]].append(f"{number:3} {poem[-1]}")
    for before, lines in sorted(after.items(), key=lambda item: len(item[0])):
        due = [f"({chr(ord('a') + at)})" for at, span in enumerate(request.spans) if len(before) in span[-1:]]
        head = f"Line {len(before) + 1} of {len(request.form)}" + f", by whose end {' '.join(due)} is due" * bool(due)
        rows += ["", head + ", after:" * bool(before), *(f"    {line}" for line in before), *lines]
    return "\n".join(rows) + "\n"


def write(args: argparse.Namespace) -> None:
    args.work.mkdir(parents=True, exist_ok=True)
    numbers = range(len(briefs(args.language)))
    for number in numbers[slice(*(int(part) if part else None for part in args.briefs.split(":")))]:
        request = request_for(number, args.language)
        _write_one(request, number, args, args.work / str(number))
        if request.instead:
            _write_one(replace(request, rewrite=[request.instead]), number, args, args.work / f"{number}b")


def _write_one(request: PoemRequest, number: int, args: argparse.Namespace, path: Path) -> None:
    search = first_search(request, number)
    passages, tried = search.prepare(search.request.profile.load()), dict[Poem, None]()

    def recorded(before: VerseState, particle: Particle[VerseState]) -> bool:
        if not (vetoed := passages.veto(before, particle)) and particle.state.position.done:
            tried[tuple(lines_of(particle.state.position))] = None
        return vetoed

    ends = [max(mended) + 1] if (mended := search.request.mended) else passages.ends
    found = replace(passages, veto=recorded, budget=0, ends=ends, temperature=args.temperature).candidates(
        number, args.particles, lambda progress, states: None
    )
    print(f"# {number}. {search.request.topic}", *next(found, [()])[0], sep="\n", flush=True)
    row = {"brief": number, "spans": list(map(list, search.request.spans)), "mended": list(mended)}
    path.with_suffix(".json").write_text(json.dumps(row | {"poems": list(tried)}), encoding="utf-8")
    path.with_suffix(".sheet").write_text(sheet(search.request, list(tried)), encoding="utf-8")


def keep(args: argparse.Namespace) -> None:
    """A line is kept with the index of the line before it, or -1, and the mark of each rater."""
    with rated(args.language).open("a", encoding="utf-8") as file:
        for path in sorted(args.work.glob("*.json")):
            row, marks = json.loads(path.read_bytes()), defaultdict(list)
            for rater in sorted(args.work.glob(f"{path.stem}.*.marks")):
                for number, mark in re.findall(r"(\d+): *([012]f?)", rater.read_text("utf-8")):
                    marks[int(number) - 1].append(mark)
            places = {tuple(poem): at for at, poem in enumerate(row.pop("poems"))}
            lines = [(places.get(poem[:-1], -1), poem[-1], " ".join(marks[at])) for poem, at in places.items()]
            print(json.dumps(row | {"lines": lines}, separators=(",", ":"), ensure_ascii=False), file=file)


class Rated(NamedTuple):
    """`faulty` is from 0 to 1, the mean over the raters. `nodes` are the line's tokens and its break, in a `Tree`."""

    place: int
    faulty: float
    nodes: list[int]


class Tree(NamedTuple):
    """All that the model read for one brief. Each node has its parent's index, or -1."""

    brief: int
    fed: list[Fed]
    parents: list[int]
    lines: list[Rated]

    @property
    def held(self) -> bool:
        return self.brief % HELD == 0

    def sees(self) -> NDArray[np.bool_]:
        """[node, node]: itself and its ancestors."""
        seen = np.eye(len(self.fed), dtype=bool)
        for at, parent in enumerate(self.parents):
            seen[at] |= parent >= 0 and seen[parent]
        return seen


class _Tape:
    """A network whose context is what it was fed, and that expects nothing."""

    def start(self, prompt: Sequence[Any]) -> tuple[list[Fed], NDArray[np.float64]]:
        return [fed if isinstance(fed, tuple) else (fed,) for fed in prompt], np.zeros(1)


def trees(model: LanguageModel, language: str = "en") -> Iterator[Tree]:
    for row in map(json.loads, rated(language).read_bytes().splitlines()):
        yield _tree(row, replace(model, network=cast(Any, _Tape())), request_for(row["brief"], language))


def _tree(row: dict[str, Any], model: LanguageModel, request: PoemRequest) -> Tree:
    assert request.form
    search = PoemSearch(replace(request, spans=row["spans"], rewrite=[frozenset(row["mended"])]))
    passages, speller = search.prepare(model), Speller(model)
    constraint, tree, known = passages.constraint, Tree(row["brief"], [], [], []), dict[tuple[int, Fed], int]()

    def grow(node: int, shown: Sequence[int]) -> list[int]:
        nodes = []
        for fed in passages.network.start(list(shown))[0]:
            if (node, fed) not in known:
                known[node, fed] = len(tree.fed)
                tree.fed.append(fed)
                tree.parents.append(node)
            nodes.append(node := known[node, fed])
        return nodes

    start = constraint.start()
    ends = {-1: (start, grow(-1, [*passages.prompt[:-1], passages.show(start, passages.prompt[-1])])[-1])}
    for at, (before, text, marks) in enumerate(row["lines"]):
        (state, node), shown = ends[before], []
        place = len(state.position.done)
        for token in speller.tokens(text + "\n" * (1 + (place + 1 == len(request.form))), True):
            shown.append(passages.show(state := constraint.advance(state, token), token))
            if speller.breaks(token):
                break
        nodes = grow(node, shown)
        ends[at] = state, nodes[-1]
        if marks:
            faulty = fmean(max(map(FAULTINESS.__getitem__, mark)) for mark in marks.split())
            tree.lines.append(Rated(place, faulty, nodes[: len(shown)]))
    return tree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("verb", choices=("write", "keep"))
    parser.add_argument("work", type=Path)
    parser.add_argument("--language", default="en", choices=("en", "es", "de"))
    parser.add_argument("--briefs", default=":")
    parser.add_argument("--particles", type=int, default=8)
    parser.add_argument("--temperature", type=float, default=TEMPERATURE, help="a higher one gives more varied lines")
    args = parser.parse_args()
    (write if args.verb == "write" else keep)(args)


if __name__ == "__main__":
    main()
