"""The options that the writing verbs share."""

import random
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import TypeVar

from rondel.errors import RondelError, require
from rondel.files import StrPath, refuse_overwriting
from rondel.form import Form

FORMS_TRIED = 25

Piece = TypeVar("Piece")


def choose_seed(seed: int | None) -> int:
    require(seed is None or seed >= 0, "the seed must not be negative")
    return random.randrange(10**6) if seed is None else seed


def require_compatible(form: object, like: object, fill: object, revise: object) -> None:
    require(form is None or like is None, "give --form or --like, not both")
    require(fill is None or revise is None, "give --fill or --revise, not both")
    require(revise is None or form is not None or like is not None, "--revise needs the new form: give --form")


def refuse_outputs(outputs: Iterable[StrPath | None], *inputs: object) -> None:
    paths = [path for path in outputs if path is not None]
    for path in paths:
        refuse_overwriting(path, *inputs)
    require(len({Path(path).resolve() for path in paths}) == len(paths), "-o and --save-form name the same file")


def first_written(forms: Iterable[Form], write: Callable[[Form, int], Piece], seed: int) -> Piece:
    """A sampled form counts only once a piece has been written in it, so the user never sees one that cannot be met."""
    errors = []
    for form in islice(forms, FORMS_TRIED):
        try:
            return write(form, seed)
        except RondelError as error:
            errors.append(error)
    raise errors[0]
