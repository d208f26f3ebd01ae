"""A style folder: a manifest, and a subfolder with what was learned. docs/training.md describes it.

The subfolder is named for the corpus and the options, and the manifest is written last and in one step. So training
that is stopped can go on, and a style that is being replaced stays whole until the new one is.
"""

import hashlib
import json
import os
import re
import shutil
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from rondel.backups import keep_copies
from rondel.errors import RondelError, require
from rondel.files import StrPath, write_text

VERSION = 1
MANIFEST = "style.json"
CONTENTS = re.compile(r"learned-[0-9a-f]{12}")
CHECKED = 2**25  # bytes at the start of each file that its digest covers
PRIOR, ADAPTER = "prior.safetensors", "adapter"
MELODY_WEIGHTS = "melody.safetensors"
GENERATOR, TOKENIZER = "generator.safetensors", "tokenizer.json"
LORA = "lora"  # the method that makes an adapter; the others make a generator
CURVES = "curves"  # for TensorBoard; the style does not need them
PIECES = {"verse": "poems", "melody": "tunes"}


@dataclass(frozen=True)
class Manifest:
    """`model` is the language model that the style is for, and `words` those of the corpus that the writer lacks."""

    domain: str
    contents: str
    pieces: int
    writers: list[str]
    model: str = ""
    words: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Style:
    path: Path
    manifest: Manifest

    @property
    def folder(self) -> Path:
        return self.path / self.manifest.contents

    def holds(self, name: str) -> Path | None:
        """The file or folder of that name, if the style has one."""
        return self.folder / name if any(Path(file).parts[0] == name for file in self.manifest.files) else None


class DamagedStyle(RondelError):
    """Training again mends it, which is not so of a style from a newer Rondel."""


def load_style(path: StrPath, domain: str | None = None) -> Style:
    root = Path(path)
    require(os.path.isdir(root), f"there is no style folder {path}; `rondel train CORPUS -o DIR` makes one")
    if (manifest := read_manifest(root)) is None:
        raise RondelError(
            f"the training of {path} was not finished; run the same `rondel train` again to go on"
            if any(root.glob("learned-*"))
            else f"{path} is not a style, as it has no {MANIFEST}; `rondel train CORPUS -o DIR` makes one"
        )
    for name in damaged_files(root, manifest):
        raise DamagedStyle(f"the style {path} is damaged: {name} is missing or has changed")
    held = PIECES[manifest.domain]
    require(domain in (None, manifest.domain), f"{path} is a style of {held}, not of {PIECES.get(domain or '')}")
    return Style(root, manifest)


def read_manifest(root: Path) -> Manifest | None:
    try:
        content = json.loads((root / MANIFEST).read_bytes())
        newer = (version := content.pop("version")) > VERSION
        if not newer:
            manifest = Manifest(**content)
            texts = [manifest.model, *manifest.writers, *manifest.words, *manifest.files.values()]
            named = CONTENTS.fullmatch(manifest.contents) and manifest.domain in PIECES and manifest.writers
            if not (named and all(type(text) is str for text in texts)):
                raise TypeError("the manifest has a value of the wrong kind")
            return manifest
    except FileNotFoundError:
        return None
    except OSError as error:
        raise RondelError(f"cannot read the style {root}: {error.strerror}") from error
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise DamagedStyle(f"the style {root} is damaged: its {MANIFEST} cannot be read") from error
    raise RondelError(f"the style {root} has version {version}, from a newer Rondel; upgrade Rondel to open it")


def damaged_files(root: Path, manifest: Manifest) -> list[str]:
    try:
        found = _digests(root / manifest.contents)
    except OSError as error:
        raise RondelError(f"cannot read the style {root}: {error.strerror}") from error
    return [name for name, digest in manifest.files.items() if found.get(name) != digest]


def refuse_as_style(path: Path, corpus: Path | None = None) -> None:
    """Fail before any work is done if a style at `path` would be mixed with the user's other files."""
    require(not path.exists() or path.is_dir(), f"{path} is a file, and a style is a folder")
    inside = corpus is not None and corpus.resolve().is_relative_to(path.resolve())
    require(not inside, f"{path} holds the corpus; choose another folder for the style")
    names = [entry.name for entry in path.iterdir() if entry.name[0] != "."] if path.is_dir() else []
    ours = any(map(CONTENTS.fullmatch, names)) and (MANIFEST in names or all(map(CONTENTS.fullmatch, names)))
    require(ours or not names, f"{path} is not empty and is not a style; choose another folder")


def discard(folder: Path, files: list[str]) -> None:
    """Remove each part of a style that has one of `files`, so that training makes it again."""
    for entry in folder.glob("*"):
        if any(Path(name).parts[:1] == (entry.name,) for name in files):
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def contents_name(shared: object, own: object) -> str:
    """`shared` is what all writers depend on, and `own` what only Rondel's does. Each has half of the name."""
    halves = (hashlib.sha256(repr(part).encode(errors="replace")).hexdigest()[:6] for part in (shared, own))
    return "learned-" + "".join(halves)


def same_corpus(contents: str, other: str) -> bool:
    return contents[:-6] == other[:-6]


def save_style(path: Path, manifest: Manifest) -> None:
    """Make the style's subfolder the current one, and clear away checkpoints and what it replaces."""
    folder = path / manifest.contents
    replaced = [entry for entry in path.iterdir() if CONTENTS.fullmatch(entry.name) and entry != folder]
    if learned := [entry for entry in replaced if _digests(entry)]:  # the others hold only checkpoints
        keep_copies([*learned, *path.glob(MANIFEST)], style=path)
    manifest = replace(manifest, files=_digests(folder))
    write_text(path / MANIFEST, json.dumps({"version": VERSION} | asdict(manifest), indent=1) + "\n")
    for entry in [*folder.glob("*.checkpoint*"), *replaced]:
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def _digests(folder: Path) -> dict[str, str]:
    digests = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and ".checkpoint" not in name and path.name[0] != "." and not name.startswith(CURVES):
            with path.open("rb") as file:
                digests[name] = f"{path.stat().st_size}:{hashlib.sha256(file.read(CHECKED)).hexdigest()[:16]}"
    return digests
