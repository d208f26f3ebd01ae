"""Say whether a poem or a tune keeps a form, and for each line or bar what fails and why.

With no form, it is the one that the piece is aiming at. Exits with 0 if the form holds and 1 if it does not.

examples:
  rondel check poem.txt
  rondel check poem.txt --form sonnet
  rondel check poem.txt --form "ABAB CDCD" --meter iambic-tetrameter
  rondel check jig.abc --form AABB --time 6/8
  rondel check exercise.musicxml --form satb"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rondel import Poem, Report, RondelError, check, pieces
from rondel.api.check import asked_form, check_piece
from rondel.cli.options import add_form, add_json, add_speech, add_track, given
from rondel.cli.terminal import complain, tell
from rondel.files import printable
from rondel.formats.reading import tell_set_aside
from rondel.languages import Lexicons, language_of
from rondel.languages.choice import USUAL


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="text, ABC, MIDI, MusicXML, kern or JSON Lines")
    add_form(parser)
    parser.add_argument("--like", type=Path, metavar="FILE", help="take the form from this piece")
    parser.add_argument("--strict", action="store_true", help="allow none of the licences that poets and players take")
    parser.add_argument("--time", metavar="T", help="like 6/8, in place of the form's")
    add_track(parser)
    add_speech(parser)
    add_json(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="save the poem marked up, as .svg or .pdf")


def run(args: Namespace) -> int:
    if args.output is not None:
        return _show(check(args.file, **given(args, "file")), "", args)
    lexicons = Lexicons.asked(args.language, args.accent, args.pronunciations)
    unread: list[RondelError] = []
    found = list(pieces(args.file, track=args.track, skip=unread.append))
    for error in unread:
        complain(error)
    status, form = 2 * bool(unread), asked_form(args.form, args.like, lexicons)
    for place, piece in found:
        report = check_piece(place, piece, form, args.meter, args.time, args.strict, lexicons)
        tell_set_aside(place * (len(found) > 1), piece)
        if report.language not in ("", USUAL) and not (args.language or args.json):
            tell(f"{place * (len(found) > 1)}Heard as {language_of(report.language).NAME}.")
        if isinstance(piece, Poem) and piece.title and any(fault.rule == "length" for fault in report.faults):
            tell(f"Read '{piece.title}' as the title, not as a line.")
        status = max(status, _show(report, place * (len(found) > 1), args))
    return status


def _show(report: Report, place: str, args: Namespace) -> int:
    """Print the report, and return its exit status."""
    if args.json:
        print(json.dumps(report.to_dict()))
    else:
        named = [f"Form: {report.form.about}"] * (args.form is None and args.like is None)
        allowed = [f"allowed: {licence.message}" for licence in report.licences if report and licence.number]
        for row in (*named, *str(report).split("\n"), *allowed):
            print(printable(place + row))
    return int(not report)
