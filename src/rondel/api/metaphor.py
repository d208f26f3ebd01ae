"""The verb that writes metaphors: `metaphor`."""

from collections.abc import Callable
from typing import TypedDict, Unpack, overload

from rondel.api.options import choose_seeds
from rondel.api.poem import MAX_COUNT
from rondel.errors import require
from rondel.files import StrPath, printable
from rondel.formats import Outputs
from rondel.models.profile import choose_profile
from rondel.style import load_style
from rondel.verse.poem import Poem

MAX_TOPIC = 100


class MetaphorOptions(TypedDict, total=False):
    model: StrPath | None
    style: StrPath | None
    seed: int | None
    output: StrPath | None
    progress: Callable[[float], None] | None


@overload
def metaphor(topic: str, *, n: None = None, **options: Unpack[MetaphorOptions]) -> Poem: ...
@overload
def metaphor(topic: str, *, n: int, **options: Unpack[MetaphorOptions]) -> list[Poem]: ...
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
    from rondel.metaphors import write_metaphors

    seeds = choose_seeds(seed, n, MAX_COUNT, "metaphors")
    require(len(topic) <= MAX_TOPIC, f"a metaphor's topic may have at most {MAX_TOPIC} characters")
    outputs = Outputs(Poem, len(seeds), output)
    profile = choose_profile(None if style is None else load_style(style, "verse"), model, verse=False)
    outputs.save(written := write_metaphors(profile, printable(topic), seeds, progress))
    return written[0] if n is None else written
