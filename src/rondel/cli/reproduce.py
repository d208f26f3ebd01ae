"""Rebuild a table of either paper: poetry and music are the first's, and creative-gan the second's.

If it is stopped, the same command goes on from where it had got to.

examples:
  rondel reproduce music --data corpora --size smoke
  rondel reproduce poetry --data corpora --only rondel gpt2 human
  rondel reproduce creative-gan --data corpora --only awd-lstm/lyrics"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import rondel
from rondel.api.reproduce import TABLES
from rondel.cli.options import add_size, given
from rondel.cli.tables import print_rows
from rondel.cli.terminal import stages


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--data", type=Path, metavar="DIR", required=True, help="the folder of corpora")
    add_size(parser)
    parser.add_argument("--only", metavar="NAME", nargs="+", action="extend", default=[], help="just these rows")
    parser.add_argument(
        "--work", type=Path, metavar="DIR", help="where models and pieces are kept (default: the cache)"
    )
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="(default: 0)")
    parser.add_argument("--json", action="store_true", help="print JSON Lines, one object a row")


def run(args: Namespace) -> int:
    with stages() as progress:
        on_row = (lambda row: print_rows([row], True)) if args.json else None
        rows = rondel.reproduce(progress=progress, on_row=on_row, **given(args))
    if not args.json:
        print_rows(rows, False)
    return 0
