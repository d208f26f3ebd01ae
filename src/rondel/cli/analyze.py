"""Find the form of poems: meter, rhyme scheme, refrains and name.

examples:
  rondel analyze ozymandias.txt
  rondel analyze ozymandias.txt -o form.toml
  rondel analyze ozymandias.txt -o form.svg
  rondel analyze poems.jsonl --json"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from rondel import Poem, RondelError
from rondel.api.reading import save_analysis
from rondel.cli.display import render
from rondel.cli.options import add_json, add_pronunciations
from rondel.cli.parallel import in_order
from rondel.cli.terminal import complain
from rondel.errors import located
from rondel.files import refuse_overwriting
from rondel.synthesis import SOLVERS
from rondel.verse.analysis import analyze_poem
from rondel.verse.lexicon import load_lexicon
from rondel.verse.reading import read_poem, read_poems

_lexicon = cache(load_lexicon)  # once in each process


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a poem as text, or JSON Lines of poems")
    add_json(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="save the form (.toml), or a drawing of it (.svg)")
    parser.add_argument("--solver", choices=SOLVERS, default="auto", help="how prototypes are found (default: auto)")
    add_pronunciations(parser)


def run(args: Namespace) -> int:
    _lexicon(args.pronunciations)
    if args.output:
        if len(args.files) > 1:
            raise RondelError("-o saves the form of one poem; give one file")
        refuse_overwriting(args.output, *args.files, args.pronunciations)
    failures = []

    def skip(error: RondelError) -> None:
        complain(error)
        failures.append(error)

    def poems() -> Iterator[tuple[str, Poem]]:
        for path in args.files:
            try:
                yield from [read_poem(path)] if args.output else read_poems(path, skip=skip)
            except RondelError as error:
                skip(error)

    try:
        for result in in_order(partial(_analyze, args), poems()):
            if isinstance(result, RondelError):
                skip(result)
            else:
                print(result, end="")
    finally:
        _lexicon.cache_clear()
    return 2 if failures else 0


def _analyze(args: Namespace, found: tuple[str, Poem]) -> str | RondelError:
    place, poem = found
    try:
        with located(place):
            analysis = analyze_poem(poem, _lexicon(args.pronunciations), args.solver)
        if args.output:
            save_analysis(analysis, args.output)
    except RondelError as error:
        return error
    return json.dumps(analysis.to_dict()) + "\n" if args.json else render(analysis)
