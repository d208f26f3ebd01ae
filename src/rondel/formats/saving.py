"""Save what a verb has made, in the format that each name asks for, and lose nothing that was there."""

import logging
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from rondel.backups import keep_copies
from rondel.errors import RondelError, Unsaved, require
from rondel.files import StrPath, is_stream, write_bytes
from rondel.form import Form
from rondel.formats.book import Printed, paper_size
from rondel.formats.losses import not_read
from rondel.formats.table import JSON, Format, as_text, format_to_write
from rondel.music.tune import Tune


class Output:
    """Where `count` values of one of `kinds` will go. Making one refuses a bad name, before any work is done.

    In a format that holds one value, several go to name-1, name-2 and so on. No file may be one of the `inputs`.
    """

    def __init__(
        self, path: StrPath, *kinds: type, count: int = 1, inputs: Iterable[object] = (), paper: str = "a4"
    ) -> None:
        paper_size(paper)
        target = Path(path)
        named = [Path(name) for name in inputs if isinstance(name, str | os.PathLike) and os.path.isfile(name)]
        _refuse_bad_place(target, named)
        self.format, self.kind = format_to_write(target, *kinds)
        self.paths, self._paper = [target], paper
        if count > 1 and not self.format.holds_many(self.kind):
            require(not is_stream(target), f"{path} is a pipe or a device, and takes only one piece")
            self.paths = [target.with_stem(f"{target.stem}-{number}") for number in range(1, count + 1)]
            for one in self.paths:
                _refuse_bad_place(one, named)

    def save(self, values: Sequence[Any]) -> None:
        """A copy is kept of each file that this replaces."""
        groups = [values] if self.format.holds_many(self.kind) else [[value] for value in values]
        keep_copies([path for path in self.paths if not is_stream(path) and path.is_file() and path.stat().st_size])
        for path, group in zip(self.paths, groups):
            write_bytes(path, self.format.encode(group, self._paper))
            tell_losses(str(path), self.format, group)

    @property
    def is_page(self) -> bool:
        return Printed in self.format.write


def tell_losses(name: str, written: Format, values: Sequence[Any]) -> None:
    tunes = [one for value in values if isinstance(one := getattr(value, "tune", value), Tune) and one.score]
    if lost := dict.fromkeys(what for tune in tunes for what in (*not_read(tune), *written.lacks(tune))):
        logging.getLogger(__name__).info("Left out of %s: %s.", name, "; ".join(lost))


def _refuse_bad_place(path: Path, inputs: Sequence[Path]) -> None:
    try:
        require(not path.is_dir(), f"cannot write {path}: it is a folder")
        require(path.parent.is_dir(), f"cannot write {path}: there is no such folder")
        same = path.is_file() and any(map(path.samefile, inputs))
        require(not same, f"{path} is also an input; choose another name for the output")
    except OSError as error:
        raise RondelError(f"cannot write {path}: {error.strerror}") from error


class Outputs:
    """The `-o` and `--save-form` of a verb that writes `count` pieces. With `as_json`, they are saved as that."""

    def __init__(
        self, kind: type, count: int, output: StrPath | None, save_form: StrPath | None = None,
        inputs: Sequence[object] = (), as_json: bool = False, paper: str = "a4",
    ) -> None:  # fmt: skip
        self._pieces = None if output is None else Output(output, kind, count=count, inputs=inputs, paper=paper)
        self._form = None if save_form is None else Output(save_form, Form, inputs=inputs)
        if self._pieces and as_json:
            self._pieces.format = JSON
        paths = [path for one in (self._pieces, self._form) if one for path in one.paths if not is_stream(path)]
        require(len(set(map(os.path.realpath, paths))) == len(paths), "-o and --save-form name the same file")

    @property
    def is_page(self) -> bool:
        return bool(self._pieces and self._pieces.is_page)

    def save(self, pieces: Sequence[Any]) -> None:
        """Pieces that cannot be saved are in the error, so that they are not lost."""
        try:
            if self._pieces:
                self._pieces.save(pieces)
            if self._form and pieces[0].form:
                self._form.save([pieces[0].form])
        except RondelError as error:
            raise Unsaved(str(error), as_text(pieces)) from error
