"""Where a pretrained model's files come from: a folder, or one commit of a repository on Hugging Face."""

import hashlib
import json
import logging
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from errno import EACCES, EFBIG, ENOSPC, EROFS
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from rondel.errors import RondelError, require

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
INDEX = "model.safetensors.index.json"

T = TypeVar("T")


class DamagedModel(RondelError):
    """A model's files cannot be read or completed. Downloading them again may help."""


@dataclass(frozen=True)
class Source:
    name: str
    force_download: bool = False

    @property
    def local(self) -> bool:
        return os.path.isdir(self.name)

    @property
    def key(self) -> str:
        """A name for the cache. A folder's key changes whenever one of its files does."""
        identity = self.name
        if self.local:
            files = sorted(Path(self.name).resolve().iterdir())
            identity = repr([(str(f), f.stat().st_size, f.stat().st_mtime_ns) for f in files if f.is_file()])
        readable = re.sub(r"[^\w.-]+", "-", Path(self.name).name)[:60]
        return f"{readable}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"

    @cached_property
    def folder(self) -> Path:
        """Where the files are, or will be.

        A download's folder is named for the commit that its config came from. The other files are asked for by that
        commit, in this run or a later one, so that it does not matter if `main` moves.
        """
        if self.local:
            return Path(self.name)
        from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

        try:
            cached = None if self.force_download else try_to_load_from_cache(self.name, CONFIG)
            if isinstance(cached, str):
                return Path(cached).parent
            return Path(hf_hub_download(self.name, CONFIG, force_download=self.force_download)).parent
        except errors.RemoteEntryNotFoundError as error:
            raise RondelError(f"the model {self.name} has no {CONFIG}") from error
        except Exception as error:  # the Hub's HTTP client has errors of its own, outside OSError
            raise RondelError(self._explain(error)) from error

    def config(self) -> dict[str, Any]:
        return self._json(CONFIG)

    def weights(self) -> list[Path]:
        """The safetensors files. Other formats are pickles, which could run code, and are never read."""
        require(
            not self.config().get("transformers_weights"),  # transformers would read that file, even a pickle
            f"the model {self.name} names its own file of weights in transformers_weights, which is not supported",
        )
        # With an index on disk, asking the Hub whether there is also a single file would fail offline.
        if ((self.folder / WEIGHTS).is_file() or not (self.folder / INDEX).is_file()) and self._fetch(WEIGHTS):
            return [self.folder / WEIGHTS]
        require(self._fetch(INDEX), f"the model {self.name} has no weights in the safetensors format")
        if not isinstance(shards := self._json(INDEX).get("weight_map"), dict):
            raise DamagedModel(f"the index of the model {self.name} names no weights")
        return [self.file(shard) for shard in sorted(set(map(str, shards.values())))]

    def file(self, filename: str) -> Path:
        require(self._fetch(filename), f"the model {self.name} has no {filename}")
        return self.folder / filename

    def _fetch(self, filename: str) -> bool:
        """Download a file if need be. False if the model has no such file."""
        present = (self.folder / filename).is_file()
        if self.local or (present and not self.force_download):
            return present
        from huggingface_hub import errors, hf_hub_download

        try:
            hf_hub_download(self.name, filename, revision=self.folder.name, force_download=self.force_download)
        except errors.RevisionNotFoundError as error:  # the history was rewritten since the download began
            raise DamagedModel(self._explain(error)) from error
        except Exception as error:
            refusal = _refusal(error)  # by its status, as a mirror may not send the Hub's error codes
            if refusal and refusal.status_code == 404 and not isinstance(error, errors.RepositoryNotFoundError):
                return False
            raise RondelError(self._explain(error)) from error
        return (self.folder / filename).is_file()

    def _explain(self, error: Exception) -> str:
        from huggingface_hub import errors

        if isinstance(error, errors.GatedRepoError):
            return f"{self.name} is gated: accept its terms on Hugging Face, and run `hf auth login`"
        if isinstance(error, errors.HFValidationError | errors.RepositoryNotFoundError):
            return f"the model {self.name!r} is neither a folder nor a model on Hugging Face that you may read"
        if refusal := _refusal(error):
            reason = refusal.headers.get("X-Error-Message", refusal.reason_phrase)[:160]
            advice = ". Check your token with `hf auth whoami`." * (refusal.status_code in (401, 403))
            return f"cannot download {self.name}: Hugging Face answered {refusal.status_code} ({reason}){advice}"
        if isinstance(error, OSError) and error.errno in (ENOSPC, EFBIG, EACCES, EROFS):
            return f"cannot save {self.name}: {error.strerror}. HF_HOME can name another folder."
        cause = (str(error.__cause__ or error).strip() or type(error).__name__).splitlines()[0]
        return (
            f"cannot download {self.name} from Hugging Face ({cause[:160]}).\n"
            "The first run needs a network connection, or a model's folder given with --model."
        )

    def _json(self, filename: str) -> dict[str, Any]:
        content = self.file(filename).read_bytes()
        try:
            return dict(json.loads(content))
        except (ValueError, TypeError, RecursionError) as error:
            raise DamagedModel(f"the {filename} of the model {self.name} is damaged") from error


def _refusal(error: Exception) -> Any:
    """The server's response, if there was one. huggingface_hub wraps some in an error that blames the connection."""
    return getattr(error, "response", None) or getattr(error.__cause__, "response", None)


def load_or_download_again(name: str, load: Callable[[Source], T]) -> T:
    try:
        return load(source := Source(name))
    except DamagedModel as error:
        if source.local:
            raise
        logging.getLogger(__name__).warning("Fetching %s again: %s", name, error)
        return load(Source(name, force_download=True))
