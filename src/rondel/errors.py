"""The one error that Rondel raises on purpose."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib.util import find_spec
from typing import TypeVar

T = TypeVar("T")


class RondelError(ValueError):
    """Input that cannot be used. The message is written for the user and names the cause."""


class Unsaved(RondelError):
    """What was written could not be saved. `text` has it, so that it is not lost."""

    def __init__(self, message: str, text: str = "") -> None:
        super().__init__(message)
        self.text = text


Skip = Callable[[RondelError], None]


def unknown(kind: str, name: str, known: Iterable[str], hint: str = "") -> RondelError:
    """The error for a name that is not among `known`, suggesting the nearest one."""
    choices = list(known)
    nearest = get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    advice = [f"Did you mean '{nearest[0]}'?"] if nearest else []
    advice.append(hint or f"Choose from: {', '.join(choices)}.")
    return RondelError(f"unknown {kind} {name[:60]!r}. {' '.join(advice)}")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put the name of the input before any error about it."""
    try:
        yield
    except RondelError as error:
        raise RondelError(f"{place}{error}") from error


def tried(place: str, read: Callable[[], T], skip: Skip | None) -> list[tuple[str, T]]:
    """One piece of a collection, after its place; or none, if it is broken and there is a `skip` to tell."""
    try:
        with located(place):
            return [(place, read())]
    except RondelError as error:
        if skip is None:
            raise
        skip(error)
        return []


def require(condition: bool, message: str) -> None:
    if not condition:
        raise RondelError(message)


def require_extra(extra: str, subject: str, *modules: str) -> None:
    """Name the line that installs what `subject` needs, if any of `modules` is missing."""
    if not all(map(find_spec, modules)):
        raise RondelError(f"{subject} needs the '{extra}' extra. In Rondel's folder, run: pip install '.[{extra}]'")
