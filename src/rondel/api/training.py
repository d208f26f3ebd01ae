"""The verb that learns a style: `train`."""

import logging
import os
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from rondel.api.corpus import Corpus, Found, read_corpus
from rondel.api.language import DEFAULT_MODEL
from rondel.api.pieces import Piece
from rondel.api.prose import read_prose
from rondel.errors import RondelError, Skip, require, require_extra, unknown
from rondel.files import StrPath
from rondel.music.tune import Tune
from rondel.prior import KINDS
from rondel.research.names import DEFAULT, writer_name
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
from rondel.training.creative.presets import ENCODERS, METHODS, Recipe
from rondel.training.request import TrainingRequest, assist
from rondel.training.run import SIZES, Run, StageProgress
from rondel.training.team import Team

LORA = "lora"
FEWEST = 20
LIMIT = 20_000

log = logging.getLogger(__name__)


def train(
    corpus: Corpus,
    output: StrPath,
    *,
    writer: str | Sequence[str] = DEFAULT,
    method: str = LORA,
    encoder: str | None = None,
    prose: StrPath | None = None,
    prior: str | None = None,
    model: StrPath | None = None,
    steps: int | None = None,
    size: str = "cpu",
    limit: int = LIMIT,
    seed: int = 0,
    cluster: str | None = None,
    progress: StageProgress | None = None,
    skip: Skip | None = None,
) -> Path:
    """Learn the forms and the manner of a corpus, and save them as a style in the folder `output`.

    `corpus` is a folder, a file of many pieces, or the pieces themselves. `steps` is how long the writer is adapted:
    0 learns only the forms. `writer` may name any of the paper's systems. The same call again goes on from where a
    stopped one had got to. `skip` is told of each piece that cannot be read. `cluster` is the address of a Dask
    scheduler on which to find the forms.

    A `method` other than "lora" trains a small generator of the style's own, as in Creative GANs, with the `encoder`
    "awd-lstm" or "transformer-xl". It starts from one that ships, or is first trained on `prose`.
    """
    require(seed >= 0 and (steps or 0) >= 0, "the seed and the steps must not be negative")
    require(limit >= FEWEST, f"the limit must be {FEWEST} pieces or more")
    for kind, name, known in (("prior", prior or KINDS[0], KINDS), ("size", size, SIZES)):
        if name not in known:
            raise unknown(kind, name, known)
    creative = _creative_recipe(method, encoder, prose, size, model, steps)
    require_extra("train", "training", "torch", "transformers", "peft", "accelerate", *["tensorboard"] * bool(creative))
    path, team = Path(output), Team.joined()
    if team.rank:
        assist(team)
        return path
    try:
        refuse_as_style(path, Path(corpus) if isinstance(corpus, str | os.PathLike) else None)
        found = {_content(piece): (place, piece) for place, piece in read_corpus(corpus, limit, seed, skip)}
        domain = "melody" if isinstance(next(iter(found.values()))[1], Tune) else "verse"
        _require_enough(len(found), domain)
        asked = [writer_name(domain, name) for name in ([writer] if isinstance(writer, str) else writer or [DEFAULT])]
        names = list(dict.fromkeys(asked))
        require(model is None or domain == "verse", "--model names a language model, which tunes do not use")
        require(not creative or domain == "verse", f"--method {method} is for poems, not tunes")
        require(not creative or DEFAULT in names, f"--method is for the writer '{DEFAULT}': add it to --writer")
        base = _base_model(model, adapted=steps != 0 and DEFAULT in names) if domain == "verse" and not creative else ""
        contents = contents_name((list(found), size, seed), (prior, creative or base, steps))
        request = TrainingRequest(domain, names, prior, base, creative, steps, size, seed)
        run = Run(path / contents, seed, SIZES[size], progress or Run().progress, team)
        path.mkdir(parents=True, exist_ok=True)
        with FileLock(path / ".lock", blocking=False):
            _make_style(path, contents, list(found.values()), request, run, cluster)
    except Timeout as error:
        raise RondelError(f"another `rondel train` is writing to {path}") from error
    except OSError as error:
        raise RondelError(f"cannot write the style {path}: {error.strerror or error}") from error
    team.from_first(None)
    return path


def _make_style(
    path: Path, contents: str, found: list[Found], request: TrainingRequest, run: Run, cluster: str | None
) -> None:
    from rondel.training.style import corpus_words, study

    own = True
    if kept := _kept_of(path, contents, request.writers):
        if not (damaged := damaged_files(path, kept)) and set(request.writers) <= set(kept.writers):
            log.info("%s is already trained on this corpus.", path)
            return
        own, contents = kept.contents == contents, kept.contents  # with other options, its own writer is left as it is
        request = replace(request, model=kept.model, writers=list(dict.fromkeys(kept.writers + request.writers)))
        discard(path / contents, damaged)
    (path / contents).mkdir(exist_ok=True)
    run = replace(run, folder=path / contents)
    notice = "Learned no form from %s" if request.creative else "Left out %s"
    learned = study(found, run, lambda error: log.info(notice, error), cluster)
    if request.creative and len(learned) < FEWEST:
        log.info("Too few of the pieces have a form to learn from, so the style will use the usual forms.")
    # A generator learns from text that has no form, too.
    pieces: list[Any] = [piece for _, piece in found] if request.creative else [piece for piece, _ in learned]
    _require_enough(len(pieces if request.writers == [DEFAULT] else learned), request.domain)
    replace(request, own=own and len(learned) >= FEWEST, learned=learned, pieces=pieces).teach(run)
    words = corpus_words(pieces) if request.domain == "verse" else []
    save_style(path, Manifest(request.domain, contents, len(pieces), request.writers, request.model, words))


def _creative_recipe(
    method: str, encoder: str | None, prose: StrPath | None, size: str, model: StrPath | None, steps: int | None
) -> Recipe | None:
    method, chosen = method.strip().lower(), (encoder or ENCODERS[0]).strip().lower()
    for kind, name, known in (("method", method, (LORA, *METHODS)), ("encoder", chosen, ENCODERS)):
        if name not in known:
            raise unknown(kind, name, known)
    if method == LORA:
        require(encoder is None and prose is None, f"--encoder and --prose need a --method: {', '.join(METHODS)}")
        return None
    require(model is None, f"--method {method} trains a network of its own, and takes no --model")
    require(steps != 0, f"--method {method} cannot train in 0 steps")
    require(size != "paper" or prose is not None, "no generator of the paper's size ships, so it needs --prose")
    return Recipe(method, chosen, () if prose is None else read_prose(Path(prose)))


def _content(piece: Piece) -> str:
    return repr((piece.notes, piece.spans) if isinstance(piece, Tune) else piece.stanzas)


def _require_enough(count: int, domain: str) -> None:
    message = (
        f"a style needs {FEWEST} different {PIECES[domain]} at the least, and is better with 30; there are {count}"
    )
    require(count >= FEWEST, message)


def _base_model(model: StrPath | None, adapted: bool) -> str:
    from rondel.models.llama import Llama
    from rondel.models.source import Source

    source = Source(str(model or DEFAULT_MODEL))
    require(
        not adapted or Llama.describes(source.config()), f"{model} is not a Llama-family model, as a style's must be"
    )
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
    if DEFAULT not in names and same_corpus(old.contents, contents) and not damaged_files(path, old):
        return old
    if lost := [name for name in old.writers if name not in names]:
        raise RondelError(
            f"{path} was trained on another corpus or with other options, and replacing it would lose its "
            f"writer '{lost[0]}'. Choose another folder, or train that again too with --writer."
        )
    return None
