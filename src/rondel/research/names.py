"""Every writer by name. This module loads none of them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rondel.errors import require_extra, unknown
from rondel.training.run import Run

if TYPE_CHECKING:
    from rondel.research.system import System

DEFAULT = "rondel"
# For each domain, the module and class of each of the paper's systems.
SYSTEMS = {
    "verse": {
        "sampling": "sampling:Sampling",
        "solver": "solver:Solver",
        "sampling-uniform": "sampling:UniformSampling",
        "gpt2": "gpt2:Gpt2",
        "gpt2-opt": "line_breaks:Gpt2Opt",
        "bert": "bert:Bert",
        "richlyrics": "richlyrics:RichLyrics",
    },
    "melody": {
        "embedding": "embedding:Embedding",
        "solver": "solver:Solver",
        "embedding-adjacency": "adjacency:Adjacency",
        "embedding-greedy": "embedding:Greedy",
        "embedding-continuous": "embedding:Continuous",
        "transformer": "transformer:Transformer",
        "attention-rnn": "attention:Attention",
        "musicvae": "musicvae:MusicVae",
        "structurenet": "structurenet:StructureNet",
    },
}


def writer_name(domain: str, name: str) -> str:
    names = [DEFAULT, *SYSTEMS[domain]]
    if name.strip().lower() not in names:
        raise unknown(f"writer of {'poems' if domain == 'verse' else 'tunes'}", name, names)
    return name.strip().lower()


def system(domain: str, name: str, run: Run) -> "System[Any]":
    require_extra("train", f"the writer '{name}'", "torch", "transformers", "textblob")
    module, _, kind = SYSTEMS[domain][name].partition(":")
    made: System[Any] = getattr(import_module(f"rondel.research.{domain.replace('melody', 'music')}.{module}"), kind)(
        run
    )
    return made
