"""Write sentences that liken a topic to something else.

examples:
  rondel metaphor memory -n 5
  rondel metaphor "my grandmother's hands" --style mine"""

from argparse import ArgumentParser, Namespace

import rondel
from rondel.api.metaphors import format_metaphors
from rondel.api.options import refuse_outputs
from rondel.api.poems import wants_json
from rondel.cli.options import add_json, add_model
from rondel.cli.terminal import deliver, progress_bar, tell


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("topic", metavar="TOPIC", help="a word or a phrase, which begins each sentence")
    parser.add_argument("--style", metavar="DIR", help="a folder made by `rondel train`")
    add_model(parser)
    parser.add_argument("--seed", metavar="N", type=int, help="the same seed gives the same metaphors")
    parser.add_argument("-n", metavar="COUNT", type=int, default=1, help="write this many, best first")
    add_json(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="write to this file instead of stdout")


def run(args: Namespace) -> int:
    refuse_outputs([args.output])
    with progress_bar("Writing") as report:
        written = rondel.metaphor(
            args.topic, n=args.n, model=args.model, style=args.style, seed=args.seed, progress=report
        )
    deliver(format_metaphors(written, args.json or wants_json(args.output)), args.output)
    if args.seed is None:
        tell(f"seed: {min(one.seed or 0 for one in written)}")
    return 0
