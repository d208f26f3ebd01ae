"""The options that both writing verbs have."""

import random

from rondel.errors import require


def choose_seed(seed: int | None) -> int:
    require(seed is None or seed >= 0, "the seed must not be negative")
    return random.randrange(10**6) if seed is None else seed


def require_compatible(form: object, like: object, fill: object, revise: object) -> None:
    require(form is None or like is None, "give --form or --like, not both")
    require(fill is None or revise is None, "give --fill or --revise, not both")
    require(revise is None or form is not None or like is not None, "--revise needs the new form: give --form")
