"""The verb that writes metaphors: `metaphor`."""

from collections.abc import Callable
from typing import TypedDict, Unpack, overload

from rondel.api.language import Language, choose_language
from rondel.api.options import choose_seed, refuse_outputs
from rondel.api.poems import MAX_COUNT, format_poems, wants_json
from rondel.errors import require, saving
from rondel.files import StrPath, printable, write_text
from rondel.style import load_style
from rondel.verse.poem import Poem

MAX_TOPIC = 100


class Options(TypedDict, total=False):
    model: StrPath | None
    style: StrPath | None
    seed: int | None
    output: StrPath | None
    progress: Callable[[float], None] | None


@overload
def metaphor(topic: str, *, n: None = None, **options: Unpack[Options]) -> Poem: ...
@overload
def metaphor(topic: str, *, n: int, **options: Unpack[Options]) -> list[Poem]: ...
def metaphor(
    topic: str,
    *,
    n: int | None = None,
    model: StrPath | None = None,
    style: StrPath | None = None,
    seed: int | None = None,
    output: StrPath | None = None,
    progress: Callable[[float], None] | None = None,
) -> Poem | list[Poem]:
    """Write a sentence that likens `topic` to something else, as a poem of one line.

    Given `n`, write a list of that many, the best first, each with another likeness.
    """
    from rondel.verse.metaphor import write_metaphors

    seed = choose_seed(seed)
    seeds = range(seed, seed + (n or 1))
    require(n is None or 1 <= n <= MAX_COUNT, f"the number of metaphors must be from 1 to {MAX_COUNT}")
    require(len(topic) <= MAX_TOPIC, f"a metaphor's topic may have at most {MAX_TOPIC} characters")
    refuse_outputs([output])
    language = choose_language(None if style is None else load_style(style, "verse"), model)
    if language.schooling == "voiced":  # that adapter is for verse
        language = Language(language.name)
    written = write_metaphors(language.load, language.schooling, printable(topic), seeds, progress)
    if output is not None:
        with saving(text := format_metaphors(written, wants_json(output))):
            write_text(output, text)
    return written[0] if n is None else written


def format_metaphors(metaphors: list[Poem], as_json: bool) -> str:
    return format_poems(metaphors, True) if as_json else "".join(f"{one}\n" for one in metaphors)
