"""Open the studio: a local page for shaping poems, tunes and songs.

examples:
  rondel studio
  rondel studio --port 9000 --no-browser"""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

import rondel
from rondel.cli.options import add_effort, add_model
from rondel.web import PORT


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--port", metavar="N", type=int, default=PORT, help=f"{PORT} by default; 0 is any that is free")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--folder", metavar="DIR", help="keep the work here, in place of your data folder")
    add_model(parser)
    add_effort(parser)


def run(args: Namespace) -> int:
    with suppress(KeyboardInterrupt):
        rondel.studio(
            port=args.port, browser=not args.no_browser, folder=args.folder, model=args.model, effort=args.effort
        )
    return 0
