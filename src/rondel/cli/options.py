"""Options that several commands share."""

from argparse import Namespace, _ActionsContainer
from typing import Any

from rondel.languages.choice import ACCENTS, CODES
from rondel.languages.en.prompts import VOICES
from rondel.models.profile import DEFAULT_MODEL, EFFORTS


def given(args: Namespace, *but: str) -> dict[str, Any]:
    """The options as a verb takes them. They have the same names."""
    return {name: value for name, value in vars(args).items() if name not in ("run", "json", *but)}


def add_form(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--form",
        metavar="F",
        help="a name (see `rondel forms`), a scheme like 'ABAB CDCD', or a file",
    )
    parser.add_argument(
        "--meter",
        metavar="M",
        help="like iambic-pentameter or 8-syllables, in place of the form's; several, with commas, take turns",
    )


def add_speech(parser: _ActionsContainer) -> None:
    parser.add_argument("--language", metavar="|".join(CODES), help="by default, that of the text")
    parser.add_argument(
        "--accent",
        type=str.lower,
        choices=ACCENTS,
        help=f"for English rhymes, stresses and spellings (default: {ACCENTS[0]})",
    )
    parser.add_argument("--pronunciations", metavar="FILE", help="your own, in lines like 'Siobhan: shiv-AWN'")


def add_json(parser: _ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON Lines, one object a piece")


def add_cluster(parser: _ActionsContainer) -> None:
    parser.add_argument("--cluster", metavar="ADDRESS", help="work on this Dask scheduler, like tcp://10.0.0.1:8786")


def add_track(parser: _ActionsContainer) -> None:
    parser.add_argument("--track", metavar="N", help="the number or name of the voice or track that has the melody")


def add_style(parser: _ActionsContainer) -> None:
    parser.add_argument("--style", metavar="DIR", help="a folder made by `rondel train`")
    parser.add_argument("--writer", metavar="NAME", help="one of the paper's systems, in place of Rondel's own")


def add_model(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--model",
        metavar="NAME",
        help=f"a causal language model on Hugging Face, or a folder (default: {DEFAULT_MODEL}, or the style's)",
    )


def add_say(parser: _ActionsContainer) -> None:
    text = "a fact to say, as a short sentence; give one --say for each, in order"
    parser.add_argument("--say", metavar="FACT", action="append", default=[], help=text)


def add_drafter(parser: _ActionsContainer) -> None:
    parser.add_argument("--drafter", metavar="URL", help="send the brief to this OpenAI-compatible server, for a draft")
    parser.add_argument("--drafter-model", metavar="NAME", help="the model that it should use")


def add_voice_and_effort(parser: _ActionsContainer) -> None:
    usual = "by default, light for a limerick, warm for an occasion, or modern"
    parser.add_argument("--voice", type=str.lower, choices=VOICES, help=usual)
    add_effort(parser)


def add_effort(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--effort",
        type=str.lower,
        choices=EFFORTS,
        default="normal",
        help="best, and normal for a brief, use a 3.4 GB model",
    )


def add_arrangement(parser: _ActionsContainer, flag: str, name: str) -> None:
    parser.add_argument(flag, dest=name, metavar="WHO", help="satb, duet, piano or guitar")
    parser.add_argument("--rehearse", metavar="PART", help="in MIDI and WAV, bring this part forward, like alto or 2")


def add_paper(parser: _ActionsContainer) -> None:
    parser.add_argument("--paper", type=str.lower, choices=("a4", "letter"), default="a4", help="for .pdf and .svg")


def add_save_form(parser: _ActionsContainer) -> None:
    parser.add_argument("--save-form", metavar="FILE", help="save the form too, to edit or use again")


def add_size(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--size",
        choices=("smoke", "cpu", "paper"),
        default="cpu",
        help="of the networks and their training: a quick trial, one for a laptop (the default), or the paper's",
    )
