"""Make a style in a folder, or go on with the one that is there."""

import logging
import os
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from rondel.errors import RondelError, Skip, require, require_extra
from rondel.files import StrPath
from rondel.formats import Found, Piece
from rondel.formats.corpus import read_corpus
from rondel.models.llama import unsupported
from rondel.models.profile import DEFAULT_MODEL
from rondel.models.source import Source
from rondel.music.tune import Tune
from rondel.parallel import StageProgress
from rondel.style import (
    MANIFEST,
    PIECES,
    DamagedStyle,
    Manifest,
    contents_name,
    damaged_files,
    discard,
    read_manifest,
    refuse_as_style,
    same_corpus,
    save_style,
)
from rondel.training.job import Job, assist
from rondel.training.own_writer import corpus_words, study
from rondel.training.request import FEWEST, TrainingRequest
from rondel.training.run import SIZES, Run
from rondel.training.team import Team
from rondel.writers import OWN, writer_name

log = logging.getLogger(__name__)


def make_style(request: TrainingRequest, progress: StageProgress | None, skip: Skip | None) -> None:
    path, corpus, creative = request.path, request.corpus, request.recipe()
    require_extra("train", "training", "torch", "transformers", "peft", "accelerate", *["tensorboard"] * bool(creative))
    if (team := Team.joined()).rank:
        assist(team)
        return
    try:
        refuse_as_style(path, Path(corpus) if isinstance(corpus, str | os.PathLike) else None)
        found = {_content(one[1]): one for one in read_corpus(corpus, request.limit, request.seed, skip)}
        domain = "melody" if isinstance(next(iter(found.values()))[1], Tune) else "verse"
        _require_enough(len(found), domain)
        names = list(dict.fromkeys(writer_name(domain, name) for name in request.writers))
        require(request.model is None or domain == "verse", "--model names a language model, which tunes do not use")
        require(not creative or domain == "verse", f"--method {request.method} is for poems, not tunes")
        require(not creative or OWN in names, f"--method is for the writer '{OWN}': add it to --writer")
        adapted = request.steps != 0 and OWN in names
        base = _base_model(request.model, adapted) if domain == "verse" and not creative else ""
        contents = contents_name(
            (list(found), request.size, request.seed), (request.prior, creative or base, request.steps)
        )
        job = Job(domain, names, request.prior, base, creative, request.steps, request.size, request.seed)
        run = Run(path / contents, request.seed, SIZES[request.size], progress or Run().progress, team)
        path.mkdir(parents=True, exist_ok=True)
        with FileLock(path / ".lock", blocking=False):
            _learn(path, contents, list(found.values()), job, run, request.cluster)
    except Timeout as error:
        raise RondelError(f"another `rondel train` is writing to {path}") from error
    except OSError as error:
        raise RondelError(f"cannot write the style {path}: {error.strerror or error}") from error
    team.from_first(None)


def _learn(path: Path, contents: str, found: list[Found], job: Job, run: Run, cluster: str | None) -> None:
    own = True
    if kept := _kept_of(path, contents, job.writers):
        if not (damaged := damaged_files(path, kept)) and set(job.writers) <= set(kept.writers):
            log.info("%s is already trained on this corpus.", path)
            return
        own, contents = kept.contents == contents, kept.contents  # with other options, its own writer is left as it is
        job = replace(job, model=kept.model, writers=list(dict.fromkeys(kept.writers + job.writers)))
        discard(path / contents, damaged)
    (path / contents).mkdir(exist_ok=True)
    run = replace(run, folder=path / contents)
    notice = "Learned no form from %s" if job.creative else "Left out %s"
    learned = study(found, run, lambda error: log.info(notice, error), cluster)
    if job.creative and len(learned) < FEWEST:
        log.info("Too few of the pieces have a form to learn from, so the style will use the usual forms.")
    # A generator learns from text that has no form, too.
    pieces: list[Any] = [piece for _, piece in found] if job.creative else [piece for piece, _ in learned]
    _require_enough(len(pieces if job.writers == [OWN] else learned), job.domain)
    replace(job, own=own and len(learned) >= FEWEST, learned=learned, pieces=pieces).run(run)
    words = corpus_words(pieces) if job.domain == "verse" else []
    save_style(path, Manifest(job.domain, contents, len(pieces), job.writers, job.model, words))


def _content(piece: Piece) -> str:
    return repr((piece.notes, piece.spans) if isinstance(piece, Tune) else piece.stanzas)


def _require_enough(count: int, domain: str) -> None:
    message = (
        f"a style needs {FEWEST} different {PIECES[domain]} at the least, and is better with 30; there are {count}"
    )
    require(count >= FEWEST, message)


def _base_model(model: StrPath | None, adapted: bool) -> str:
    source = Source(str(model or DEFAULT_MODEL))
    if adapted and (setting := unsupported(source.config())):
        raise RondelError(f"a style needs a Llama-family model that can be converted, and {model} has {setting}")
    return str(Path(source.name).resolve()) if source.local else source.name


def _kept_of(path: Path, contents: str, names: list[str]) -> Manifest | None:
    """The style at `path`, if this run adds to it. A run that replaces it must not lose any of its writers."""
    try:
        old = read_manifest(path)
    except DamagedStyle:  # so nothing says whether its files are whole
        shutil.rmtree(path / contents, ignore_errors=True)
        (path / MANIFEST).unlink()
        return None
    if old is None or old.contents == contents:
        return old
    if OWN not in names and same_corpus(old.contents, contents) and not damaged_files(path, old):
        return old
    if lost := [name for name in old.writers if name not in names]:
        raise RondelError(
            f"{path} was trained on another corpus or with other options, and replacing it would lose its "
            f"writer '{lost[0]}'. Choose another folder, or train that again too with --writer."
        )
    return None
