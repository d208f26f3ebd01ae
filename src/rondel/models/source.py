"""Where a pretrained model's files come from: a folder, or Hugging Face by name."""

import hashlib
import json
import os
import re
from dataclasses import dataclass
from errno import EACCES, EFBIG, ENOSPC, EROFS
from pathlib import Path
from typing import Any

from rondel.errors import RondelError


class DamagedModel(RondelError):
    """A file of a model cannot be read."""


@dataclass(frozen=True)
class Source:
    """With `afresh`, no earlier download is trusted."""

    name: str
    afresh: bool = False

    @property
    def local(self) -> bool:
        return os.path.isdir(self.name)

    @property
    def key(self) -> str:
        """A name for the cache. A folder's changes whenever one of its files does."""
        identity = self.name
        if self.local:
            files = sorted(Path(self.name).resolve().iterdir())
            identity = repr([(str(f), f.stat().st_size, f.stat().st_mtime_ns) for f in files if f.is_file()])
        readable = re.sub(r"[^\w.-]+", "-", Path(self.name).name)[:60]
        return f"{readable}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"

    def config(self) -> dict[str, Any]:
        return self._json("config.json")

    def weights(self) -> list[Path]:
        """The safetensors files. Other formats are pickles, which could run code, and are never read."""
        if single := self.find("model.safetensors"):
            return [single]
        if not self.find("model.safetensors.index.json"):
            raise RondelError(f"the model {self.name} has no weights in the safetensors format")
        if not isinstance(shards := self._json("model.safetensors.index.json").get("weight_map"), dict):
            raise DamagedModel(f"the index of the model {self.name} names no weights")
        return [self.file(shard) for shard in sorted(set(map(str, shards.values())))]

    def file(self, filename: str) -> Path:
        if path := self.find(filename):
            return path
        raise RondelError(f"the model {self.name} has no {filename}")

    def find(self, filename: str) -> Path | None:
        """One of the model's files, downloaded if need be; None if it has no such file."""
        if self.local:
            path = Path(self.name, filename)
            return path if path.is_file() else None
        from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

        try:
            cached = try_to_load_from_cache(self.name, filename)
            if cached is not None and not self.afresh:
                return Path(cached) if isinstance(cached, str) else None
            return Path(hf_hub_download(self.name, filename, force_download=self.afresh))
        except errors.RemoteEntryNotFoundError:
            return None
        except errors.GatedRepoError as error:
            raise RondelError(
                f"{self.name} is gated: accept its terms on Hugging Face, and run `hf auth login`"
            ) from error
        except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
            raise RondelError(
                f"the model {self.name!r} is neither a folder nor a model on Hugging Face that you may read"
            ) from error
        except Exception as error:  # the hub's HTTP client has errors of its own, outside OSError
            if isinstance(error, OSError) and error.errno in (ENOSPC, EFBIG, EACCES, EROFS):
                raise RondelError(
                    f"cannot save {self.name}: {error.strerror}. HF_HOME can name another folder."
                ) from error
            cause = (str(error.__cause__ or error).strip() or type(error).__name__).splitlines()[0]
            raise RondelError(
                f"cannot download {self.name} from Hugging Face ({cause[:160]}).\n"
                "The first run needs a network connection, or a model's folder given with --model."
            ) from error

    def _json(self, filename: str) -> dict[str, Any]:
        content = self.file(filename).read_bytes()
        try:
            return dict(json.loads(content))
        except (ValueError, TypeError, RecursionError) as error:
            raise DamagedModel(f"the {filename} of the model {self.name} is damaged") from error
