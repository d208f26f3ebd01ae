"""Serve Rondel's verbs to an assistant, over the Model Context Protocol on stdin and stdout.

examples:
  rondel mcp
  rondel mcp --effort fast"""

from argparse import ArgumentParser, Namespace

import rondel
from rondel.cli.options import add_effort, add_model, given


def configure(parser: ArgumentParser) -> None:
    add_model(parser)
    add_effort(parser)


def run(args: Namespace) -> int:
    rondel.mcp(**given(args))
    return 0
