"""Offer other lines, or other words, for one place in a poem. Each keeps the poem's form.

examples:
  rondel suggest poem.txt --line 3
  rondel suggest poem.txt --line 3 --word -1"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

import rondel
from rondel.cli.options import add_effort, add_form, add_json, add_model, add_speech, given
from rondel.cli.terminal import progress_bar, tell
from rondel.files import printable


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("piece", type=Path, metavar="FILE")
    parser.add_argument("--line", metavar="N", type=int, required=True, help="counting lines of verse from 1")
    parser.add_argument("--word", metavar="N", type=int, help="only this word of it, from 1; -1 is the last")
    add_form(parser)
    parser.add_argument("-n", metavar="COUNT", type=int, help="offer up to this many (default: 4 lines or 12 words)")
    parser.add_argument("--seed", metavar="N", type=int, help="the same seed gives the same lines")
    add_model(parser)
    add_effort(parser)
    add_speech(parser)
    add_json(parser)


def run(args: Namespace) -> int:
    with progress_bar("Writing") as report:
        found = rondel.suggest(progress=report, **given(args))
    if not found:
        tell(f"No one word there makes line {args.line} keep the form. Leave out --word, for whole lines.")
    for one in found:
        print(json.dumps(one._asdict()) if args.json else printable(one.line))
    return 0
