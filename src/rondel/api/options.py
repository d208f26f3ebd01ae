"""The options that the writing verbs share."""

import random

from rondel.errors import require


def choose_seeds(seed: int | None, count: int | None, most: int, pieces: str) -> range:
    """A seed for each piece."""
    require(seed is None or seed >= 0, "the seed must not be negative")
    require(count is None or 1 <= count <= most, f"the number of {pieces} must be from 1 to {most}")
    first = random.randrange(10**6) if seed is None else seed
    return range(first, first + (count or 1))


def require_compatible(form: object, like: object, fill: object, revise: object) -> None:
    require(form is None or like is None, "give --form or --like, not both")
    require(fill is None or revise is None, "give --fill or --revise, not both")


def refuse_options(reason: str, **options: object) -> None:
    """`reason` has a place for the name of the option that was given."""
    for name, value in options.items():
        require(value in (None, (), [], ""), reason.format(f"--{name}"))


def files_among(*pieces: object) -> list[object]:
    """A `str` is a piece's text, and never the name of its file."""
    return [piece for piece in pieces if not isinstance(piece, str)]
