"""Measure how far generated poems or tunes can be told from human ones.

examples:
  rondel tune -n 200 -o made.jsonl
  rondel evaluate made.jsonl --against my-tunes/"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import rondel
from rondel.cli.options import add_style, given
from rondel.cli.tables import print_rows
from rondel.cli.terminal import Skipped, stages


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("generated", type=Path, metavar="GENERATED", help="a folder, or a file of many pieces")
    parser.add_argument("--against", type=Path, metavar="HUMAN", required=True, help="the same, of human pieces")
    add_style(parser.add_argument_group("what wrote them, for the likelihood of the human pieces"))
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="the first of five (default: 0)")
    parser.add_argument("--json", action="store_true", help="print JSON Lines, one object a row")


def run(args: Namespace) -> int:
    skipped = Skipped()
    with stages() as progress:
        rows = rondel.evaluate(progress=progress, skip=skipped, **given(args))
    print_rows(rows, args.json)
    return skipped.status
