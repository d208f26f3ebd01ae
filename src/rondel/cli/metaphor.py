"""Write sentences that liken a topic to something else.

examples:
  rondel metaphor memory -n 5
  rondel metaphor "my grandmother's hands" --style mine"""

from argparse import ArgumentParser, Namespace

import rondel
from rondel.cli.options import add_json, add_model, given
from rondel.cli.terminal import progress_bar, say, tell
from rondel.formats import Outputs, as_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("topic", metavar="TOPIC", help="a word or a phrase, which begins each sentence")
    parser.add_argument("--style", metavar="DIR", help="a folder made by `rondel train`")
    add_model(parser)
    parser.add_argument("--seed", metavar="N", type=int, help="the same seed gives the same metaphors")
    parser.add_argument("-n", metavar="COUNT", type=int, default=1, help="write this many, best first")
    add_json(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="save as .txt or .jsonl, instead of printing")


def run(args: Namespace) -> int:
    outputs = Outputs(rondel.Poem, args.n, args.output, as_json=args.json)
    with progress_bar("Writing") as report:
        written = rondel.metaphor(progress=report, **given(args, "output"))
    outputs.save(written)
    if args.output is None:
        say(as_text(written, args.json))
    if args.seed is None:
        tell(f"seed: {min(one.seed or 0 for one in written)}")
    return 0
