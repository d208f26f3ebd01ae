"""Learn the forms and the manner of a corpus of poems or tunes, as a style to write in.

If it is stopped, the same command goes on from where it had got to.

examples:
  rondel train my-poems/ -o mine
  rondel poem "rain" --style mine
  rondel train my-poems/ -o small --method creative-gan
  rondel train jigs.abc -o jigs
  rondel train gutenberg-poetry-v001.ndjson.gz -o gutenberg
  rondel train jigs.abc -o jigs --writer embedding musicvae"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import rondel
from rondel.api.train import LIMIT
from rondel.cli.options import add_cluster, add_size, given
from rondel.cli.terminal import Skipped, stages, tell
from rondel.style import LORA, PIECES, load_style


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="a folder, or a JSON Lines or ABC file")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", required=True, help="the style's folder")
    parser.add_argument(
        "--steps", metavar="N", type=int, help="how long the writer is adapted; 0 learns only the forms"
    )
    parser.add_argument("--model", metavar="NAME", help="the Llama-family model to adapt, for poems")
    parser.add_argument(
        "--method",
        metavar="NAME",
        default=LORA,
        help="for poems: lora adapts the model (the default); creative-gan, gumbel-gan and mle train a small one",
    )
    parser.add_argument("--encoder", metavar="NAME", help="the small model's: awd-lstm (the default) or transformer-xl")
    parser.add_argument("--prose", metavar="PATH", help="pre-train the small model afresh, on this file or folder")
    parser.add_argument("--prior", metavar="KIND", help="lstm-vae (usual for poems), window (for tunes) or uniform")
    parser.add_argument(
        "--writer", metavar="NAME", nargs="+", action="extend", default=[], help="train these of the paper's systems"
    )
    add_size(parser)
    parser.add_argument(
        "--limit", metavar="N", type=int, default=LIMIT, help="the most pieces to learn from (default: %(default)s)"
    )
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="(default: 0)")
    add_cluster(parser)


def run(args: Namespace) -> int:
    from rondel.training.team import Team

    skipped = Skipped()
    with stages() as progress:
        path = rondel.train(progress=progress, skip=skipped, **given(args))
    if Team.joined().rank:
        return 0
    manifest = load_style(path).manifest
    kind = PIECES[manifest.domain]
    tell(f"Learned from {manifest.pieces:,} {kind}. To write in this style: rondel {kind[:-1]} --style {args.output}")
    return skipped.status
