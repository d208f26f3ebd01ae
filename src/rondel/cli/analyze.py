"""Find the form of poems (meter, rhyme, refrains) and tunes (phrases, related bars).

examples:
  rondel analyze ozymandias.txt
  rondel analyze ozymandias.txt -o form.toml
  rondel analyze ozymandias.txt -o form.svg
  rondel analyze reel.abc --prototypes -o form.toml
  rondel analyze poems.jsonl --json"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from rondel import RondelError
from rondel.api.reading import Piece, analyze_piece, one_piece, pieces, save_analysis
from rondel.cli.options import add_json, add_pronunciations, add_track
from rondel.cli.terminal import Skipped
from rondel.files import refuse_overwriting
from rondel.parallel import in_order
from rondel.synthesis import SOLVERS
from rondel.verse.lexicon import load_lexicon

_lexicon = cache(load_lexicon)  # once in each process


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="text, ABC, MIDI, MusicXML, kern or JSON Lines"
    )
    add_json(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="save the form (.toml), a drawing (.svg), or a tune in another format"
    )
    parser.add_argument("--prototypes", action="store_true", help="keep a tune's prototype bars in the saved form")
    add_track(parser)
    parser.add_argument("--solver", choices=SOLVERS, default="auto", help="how prototypes are found (default: auto)")
    add_pronunciations(parser)


def run(args: Namespace) -> int:
    _lexicon(args.pronunciations)
    if args.output:
        if len(args.files) > 1:
            raise RondelError("-o saves the form of one piece; give one file")
        refuse_overwriting(args.output, *args.files, args.pronunciations)
    skip = Skipped()

    def found() -> Iterator[tuple[str, Piece]]:
        for path in args.files:
            try:
                yield from [one_piece(path, args.track)] if args.output else pieces(path, track=args.track, skip=skip)
            except RondelError as error:
                skip(error)

    try:
        for result in in_order(partial(_analyze, args), found()):
            if isinstance(result, RondelError):
                skip(result)
            else:
                print(result, end="")
    finally:
        _lexicon.cache_clear()
    return skip.status


def _analyze(args: Namespace, found: tuple[str, Piece]) -> str | RondelError:
    try:
        analysis = analyze_piece(*found, _lexicon(args.pronunciations), args.solver)
        if args.output:
            save_analysis(analysis, args.output, args.prototypes)
    except RondelError as error:
        return error
    if args.json:
        return json.dumps(analysis.to_dict()) + "\n"
    from rondel.cli.display import render  # loads Rich

    return render(analysis)
