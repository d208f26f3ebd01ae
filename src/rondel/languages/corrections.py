"""The user's own pronunciations: a file of lines such as `Siobhan: shiv-AWN`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from platformdirs import user_config_path

from rondel.errors import RondelError
from rondel.files import StrPath, read_text
from rondel.languages.sounds import Phones

Corrections = dict[str, tuple[Phones, ...]]


class Respellings(NamedTuple):
    """A file's name and its text. It is read once, and then understood in the language of each poem."""

    name: str
    text: str

    @classmethod
    def read(cls, path: StrPath) -> "Respellings":
        return cls(str(path), read_text(path))


def read_corrections(
    standing: str, given: Respellings | None, key: Callable[[str], str], phones: Callable[[str], Phones], example: str
) -> Corrections:
    """Those in the user's `standing` file, and then those `given`. `phones` is empty for what it cannot read."""
    path, corrections = user_config_path("rondel") / standing, Corrections()
    kept = Respellings.read(path) if path.is_file() and path.stat().st_size else None
    for name, text in filter(None, (kept, given)):
        own: Corrections = {}
        for number, row in enumerate(text.splitlines(), 1):
            if not (entry := row.partition("#")[0].strip()):
                continue
            parts = re.fullmatch(r"([^\s:=]+)(?:\s*[:=]\s*|\s+)(.+)", entry)
            ways = tuple(phones(way.strip(" \"'“”")) for way in parts[2].split(",")) if parts else ()
            if not parts or not all(ways):
                raise RondelError(
                    f"{name}, line {number}: cannot read {entry[:60]!r}. Write a word and its syllables, the "
                    f"stressed one in capitals {example}."
                )
            own[key(parts[1])] = own.get(key(parts[1]), ()) + ways
        corrections |= own
    return corrections


def respelled(way: str, sound_out: Callable[[str], Phones]) -> Phones:
    """Syllables in the language's own spelling, the stressed one in capitals. Empty if `way` is not that."""
    parts = re.split(r"[-\s]+", way)
    if not all(map(str.isalpha, parts)) or not (len(parts) == 1 or any(map(str.isupper, parts))):
        return ()
    digits = ("01"[part.isupper() or len(parts) == 1] for part in parts)
    return tuple(phone.replace("1", digit) for part, digit in zip(parts, digits) for phone in sound_out(part))
