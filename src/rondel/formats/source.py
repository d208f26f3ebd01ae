"""What a reader is given, and what it gives back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from rondel.files import read_text
from rondel.music.tune import Tune
from rondel.parallel import Progress
from rondel.verse.poem import Poem

Piece = Poem | Tune
# For each piece, the words that place it in a message, and a function that reads it. One may fail and spoil no other.
Pending = Iterator[tuple[str, Callable[[], Piece]]]


@dataclass(frozen=True)
class Input:
    """A file or a text. `kind` is the kind of piece that is wanted, if only one is. A draft may have `gaps`."""

    content: Path | str
    kind: type | None = None
    track: str | int | None = None
    gaps: bool = False
    progress: Progress | None = None

    @property
    def path(self) -> Path:
        assert isinstance(self.content, Path)
        return self.content

    @property
    def name(self) -> str:
        return "the text" if isinstance(self.content, str) else str(self.content)

    @cached_property
    def text(self) -> str:
        """Read only once, as the file may be a pipe."""
        return self.content if isinstance(self.content, str) else read_text(self.content)

    @property
    def unread(self) -> Path | str:
        """The file, to stream; or its text, if that has been read already."""
        return self.text if "text" in vars(self) else self.content

    def place(self, within: str = "") -> str:
        return f"{self.name}, {within}: " if within else f"{self.name}: " * isinstance(self.content, Path)
