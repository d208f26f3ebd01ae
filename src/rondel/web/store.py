"""The pieces on disk: a JSON file for each piece, with its history."""

import logging
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Literal, Self

from filelock import FileLock
from pydantic import Field, ValidationError

from rondel.errors import RondelError, require
from rondel.files import read_bytes, write_text
from rondel.web.draft import Draft, Strict

NAME = "^[0-9a-f]{16}$"
REMEMBERED = 100


class History(Strict):
    """`stamp` changes with each save. `typing` names where the last edit was typed: more there is the same step."""

    version: Literal[1] = 1
    stamp: str = ""
    past: tuple[Draft, ...] = Field(min_length=1)
    future: tuple[Draft, ...] = ()
    typing: str = ""

    @property
    def draft(self) -> Draft:
        return self.past[-1]

    def then(self, draft: Draft, typing: str = "") -> "History":
        past = self.past[:-1] if typing and typing == self.typing else self.past
        return self if draft == self.draft else History(past=(*past[-REMEMBERED:], draft), typing=typing)

    def undone(self) -> "History":
        return History(past=self.past[:-1], future=(self.draft, *self.future)) if self.past[1:] else self

    def redone(self) -> "History":
        return History(past=self.past + self.future[:1], future=self.future[1:])

    def as_it_was(self, draft: Draft) -> "History":
        """For a tab that still shows `draft`: the history up to that, if it is known."""
        drafts = self.past + self.future
        known = max((at for at, one in enumerate(drafts) if one == draft), default=None)
        return History(past=(*drafts[: len(self.past) - 1 if known is None else known], draft))

    def stamped(self) -> Self:
        return self.model_copy(update={"stamp": secrets.token_hex(8)})


class PieceStore:
    """Its folder is private to its owner."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with self._locked():
            mode = folder.stat().st_mode
            require(not mode & stat.S_ISVTX, f"{folder} is shared among all users; choose a folder of your own")
            if os.name == "posix" and mode & 0o077:
                folder.chmod(0o700)
                logging.getLogger(__name__).warning("Made %s private to you.", folder)

    def new_keys(self) -> list[str]:
        """A new key, and then the last one, so that a tab that was open before a restart can save what was typed."""
        with self._locked():
            path = self.folder / ".key"
            keys = [secrets.token_hex(16), *(path.read_text("ascii", "ignore").split() if path.exists() else ())]
            write_text(path, keys[0])
        return keys

    def launcher(self, address: str) -> Path:
        """A private page that leads to the address. In a browser's command line, other accounts could read its key."""
        path = self.folder.resolve() / ".open-studio.html"
        write_text(path, f'<!doctype html><meta http-equiv="refresh" content="0; url={escape(address)}">')
        return path

    def names(self) -> list[str]:
        """The latest first."""
        with self._locked():
            paths = self.folder.glob("[0-9a-f]" * 16 + ".json")
            return [path.stem for path in sorted(paths, key=lambda path: -path.stat().st_mtime)]

    def load(self, name: str) -> History:
        if not self._path(name).exists():
            raise RondelError("there is no such piece; it may have been deleted")
        try:
            return History.model_validate_json(read_bytes(self._path(name)))
        except ValidationError as error:
            raise RondelError(f"{self._path(name)} is damaged, or is from a newer Rondel") from error

    def save(self, work: History, name: str = "", stamp: str = "") -> tuple[str, History]:
        """Over the piece of that name if it still has that stamp. If another tab has changed it, as a new piece."""
        with self._locked():
            if not (name and self._path(name).exists() and self.load(name).stamp == stamp):
                name = secrets.token_hex(8)
            write_text(self._path(name), (work := work.stamped()).model_dump_json())
        return name, work

    def delete(self, name: str) -> None:
        with self._locked():
            self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.json"

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / ".lock"):
                yield
        except OSError as error:
            raise RondelError(f"cannot keep work in {self.folder}: {error.strerror}") from error
