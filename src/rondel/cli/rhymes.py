"""List the rhymes for a word, a name or a phrase, the most useful first.

examples:
  rondel rhymes garden
  rondel rhymes day --stress 01
  rondel rhymes orange --near
  rondel rhymes light --meaning "a quarrel" """

import json
from argparse import ArgumentParser, Namespace
from itertools import groupby
from shutil import get_terminal_size
from textwrap import fill

import rondel
from rondel.cli.options import add_json, add_model, add_speech, given
from rondel.cli.terminal import tell
from rondel.errors import require
from rondel.languages.choice import detect

SHOWN = 60


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD", nargs="+")
    parser.add_argument("--stress", metavar="010", help="a digit a syllable, 1 where it is stressed; x is either")
    parser.add_argument("--near", action="store_true", help="list near rhymes too")
    parser.add_argument("--meaning", metavar="TEXT", help="put first those that have most to do with this")
    parser.add_argument("-n", metavar="COUNT", type=int, help=f"of each kind (default: {SHOWN}, or with --json all)")
    add_model(parser)
    add_speech(parser)
    add_json(parser)


def run(args: Namespace) -> int:
    require(args.n is None or args.n > 0, "-n must be 1 or more")
    found = rondel.rhymes(" ".join(args.word), **given(args, "word", "n"))
    if not (args.language or "".join(args.word).isascii() or detect([" ".join(args.word)])):
        tell("Heard as English. For another language, give --language.")
    if not found:
        hints = ["another --stress"] * bool(args.stress) + ["--near"] * (not args.near)
        tell("No rhymes." + f" Try {' or '.join(hints)}." * bool(hints))
    for kind, group in groupby(sorted(found, key=lambda one: one.kind == "near"), lambda one: one.kind):
        rows = list(group)
        shown = rows[: args.n or (None if args.json else SHOWN)]
        if args.json:
            print(*(json.dumps(one._asdict()) for one in shown), sep="\n")
            continue
        words = f"{kind}: " * args.near + ", ".join(one.word for one in shown)
        print(fill(words, min(get_terminal_size().columns, 100)))
        if len(shown) < len(rows):
            tell(f"-n {len(rows)} shows them all.")
    return 0
