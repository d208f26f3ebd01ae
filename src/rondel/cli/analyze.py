"""Find the form of poems (meter, rhyme, refrains) and tunes (phrases, related bars).

examples:
  rondel analyze ozymandias.txt
  rondel analyze ozymandias.txt -o form.toml
  rondel analyze ozymandias.txt -o form.svg
  rondel analyze reel.abc --prototypes -o form.toml
  rondel analyze poems.jsonl --json"""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from rondel import Analysis, RondelError, TuneAnalysis, analyze
from rondel.api.analyze import analyze_piece
from rondel.cli.options import add_cluster, add_json, add_speech, add_track, given
from rondel.cli.terminal import Skipped, stages
from rondel.errors import require
from rondel.formats.reading import Found, in_path, pieces, tell_set_aside
from rondel.languages import Lexicons
from rondel.parallel import in_order
from rondel.synthesis import SOLVERS

MANY = 200  # pieces, after which progress is shown


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="text, ABC, MIDI, MusicXML, kern, JSON Lines, or a folder"
    )
    add_json(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="save the form (.toml), a drawing (.svg), or a tune in another format"
    )
    parser.add_argument("--prototypes", action="store_true", help="keep a tune's prototype bars in the saved form")
    add_track(parser)
    parser.add_argument("--solver", choices=SOLVERS, default="auto", help="how prototypes are found (default: auto)")
    add_speech(parser)
    add_cluster(parser)


def run(args: Namespace) -> int:
    if args.output is not None:
        require(len(args.files) == 1, "-o saves the form of one piece; give one file")
        print(_shown(analyze(args.files[0], **given(args, "files", "cluster")), args.json), end="")
        return 0
    work = partial(_analyze, Lexicons.asked(args.language, args.accent, args.pronunciations), args.solver)
    skip, read = Skipped(), [0.0]

    def found() -> Iterator[Found | RondelError]:
        """A piece that cannot be read keeps its place, so that messages come in order too."""
        for number, path in enumerate(args.files):
            errors: list[RondelError] = []

            def note(share: float, number: int = number) -> None:
                read[0] = (number + share) / len(args.files)

            note(0)
            try:
                reader = in_path if os.path.isdir(path) else pieces
                for piece in reader(path, skip=errors.append, track=args.track, progress=note):
                    yield from errors
                    if len(args.files) == 1 and reader is pieces:
                        tell_set_aside(*piece)
                    yield piece
                    errors.clear()
            except RondelError as error:
                errors.append(error)
            yield from errors

    with stages(bar=not sys.stdout.isatty()) as progress:
        for count, result in enumerate(in_order(work, found(), args.cluster), 1):
            if isinstance(result, RondelError):
                skip(result)
                continue
            print(_shown(result, args.json), end="")
            if count >= MANY:
                progress("Analysing", read[0])
    return skip.status


def _analyze(lexicons: Lexicons, solver: str, found: Found | RondelError) -> Analysis | TuneAnalysis | RondelError:
    try:
        return found if isinstance(found, RondelError) else analyze_piece(*found, lexicons, solver)
    except RondelError as error:
        return error


def _shown(analysis: Analysis | TuneAnalysis, as_json: bool) -> str:
    if as_json:
        return json.dumps(analysis.to_dict()) + "\n"
    from rondel.cli.display import render  # loads Rich

    return render(analysis)
