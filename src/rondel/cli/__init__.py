"""The `rondel` command. Exit 0: done, or the form holds. 1: the form is broken. 2: the input cannot be used."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from rondel import __version__
from rondel.cli.terminal import Teller, complain, say
from rondel.errors import RondelError, Unsaved
from rondel.files import printable

COMMANDS = (
    "poem", "tune", "song", "arrange", "metaphor", "analyze", "check", "rhymes", "suggest", "forms", "train",
    "evaluate", "reproduce", "studio", "mcp",
)  # fmt: skip
EXAMPLES = """examples:
  rondel poem "a lighthouse in winter" --form sonnet
  rondel tune --form AABB --time 6/8 --key Dmix -o jig.mid
  rondel song "the harvest moon" --form ballad -o song.musicxml
  rondel metaphor memory -n 5
  rondel analyze ozymandias.txt -o form.toml
  rondel check my-poem.txt
  rondel rhymes garden --near
  rondel train my-poems/ -o mine
  rondel studio"""


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="rondel",
        description="Find the form of a poem or a tune, edit it, and write new ones that keep it exactly.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"rondel {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    argv = sys.argv[1:] if argv is None else argv
    for name in argv[:1] if set(argv[:1]) & set(COMMANDS) else COMMANDS:  # the others would only slow its start
        module = import_module(f"rondel.cli.{name}")
        summary, _, examples = (module.__doc__ or "").partition("\n\n")
        command = commands.add_parser(
            name, help=summary, description=summary, epilog=examples, formatter_class=parser.formatter_class
        )
        module.configure(command)
        command.set_defaults(run=module.run)
    args, extra = parser.parse_known_args(argv)
    if extra:
        parser.error(f"unrecognized arguments: {printable(' '.join(extra))}")

    logging.basicConfig(format="%(message)s", handlers=[Teller()])
    logging.getLogger("rondel").setLevel(logging.INFO)
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")  # it would report each retry of a download
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except RondelError as error:
        if isinstance(error, Unsaved):
            with suppress(OSError):
                say(error.text)
        complain(error)
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:  # the rest of the output would fail again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader, such as `head`, has all that it wants
            return 141
        complain(RondelError(f"cannot use {error.filename or 'the output'}: {error.strerror or error}"))
        return 2
    return status
