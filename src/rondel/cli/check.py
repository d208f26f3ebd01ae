"""Say whether a poem keeps a form, and for each line what fails and why.

Exits with 0 if the form holds and 1 if it does not.

examples:
  rondel check poem.txt --form sonnet
  rondel check poem.txt --form "ABAB CDCD" --meter iambic-tetrameter"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rondel.cli.options import add_form, add_json, add_pronunciations
from rondel.cli.terminal import tell
from rondel.errors import located
from rondel.verse.checking import check_poem
from rondel.verse.domain import verse_form
from rondel.verse.drawing import printable
from rondel.verse.lexicon import load_lexicon
from rondel.verse.reading import read_poems


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a poem as text, or JSON Lines of poems")
    add_form(parser, required=True)
    parser.add_argument("--strict", action="store_true", help="allow none of the licences that poets take")
    add_pronunciations(parser)
    add_json(parser)


def run(args: Namespace) -> int:
    form, lexicon = verse_form(args.form, args.meter), load_lexicon(args.pronunciations)
    poems = list(read_poems(args.file))
    broken = False
    for place, poem in poems:
        with located(place):
            report = check_poem(poem, form, lexicon, args.strict)
        broken |= not report
        if poem.title and any(fault.rule == "length" for fault in report.faults):
            tell(f"Read '{poem.title}' as the title, not as a line.")
        if args.json:
            print(json.dumps(report.to_dict()))
            continue
        allowed = [f"allowed: {licence.message}" for licence in report.licences if report and licence.number]
        for row in (*str(report).split("\n"), *allowed):
            print(printable(place * (len(poems) > 1) + row))
    return int(broken)
