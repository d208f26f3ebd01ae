"""Learn a style for Rondel's own writers: the corpus's forms, a prior over them, and an adapted network."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rondel.errors import RondelError
from rondel.form import Form, to_dict
from rondel.form.file import from_dict
from rondel.languages.en.lexicon import standard_lexicon
from rondel.languages.en.own_words import own_words
from rondel.languages.en.tables import table
from rondel.music import sampling as melody
from rondel.music.tune import Tune
from rondel.parallel import in_order
from rondel.style import ADAPTER, MELODY_WEIGHTS, PRIOR
from rondel.training.resume import resumed
from rondel.training.run import Run
from rondel.verse import sampling as verse
from rondel.verse.poem import Poem

USUAL_PRIOR = {"verse": "lstm-vae", "melody": "window"}  # as in the paper
OWN_WORDS = 500


def _studied(piece: Poem | Tune) -> dict[str, Any]:
    try:
        if isinstance(piece, Tune):
            return {"form": to_dict(melody.learnable(piece)[1])}
        poem, form = verse.learnable(piece, standard_lexicon())
    except RondelError as error:
        return {"error": str(error)}
    return {"form": to_dict(form), "stanzas": poem.stanzas}


def study(
    corpus: Sequence[tuple[str, Poem | Tune]], run: Run, skip: Callable[[RondelError], None], cluster: str | None = None
) -> list[tuple[Any, Form]]:
    """Each piece that can be learned from, tidied for training, with its form. Works on all cores, or a cluster."""
    rows = resumed(
        run, "forms", "Finding forms", corpus, lambda left: in_order(_studied, (p for _, p in left), cluster)
    )
    found: list[tuple[Poem | Tune, Form]] = []
    for (place, piece), row in zip(corpus, rows):
        if "error" in row:
            skip(RondelError(place + row["error"]))
        else:
            kept = melody.plain(piece) if isinstance(piece, Tune) else replace(piece, stanzas=row["stanzas"], labels=())
            found.append((kept, from_dict(row["form"])))
    return found


def learn_style(
    found: Sequence[tuple[Any, Form]], folder: Path, run: Run, prior: str | None, model: str, steps: int | None
) -> None:
    """What is in `folder` already is not made again. With 0 `steps`, only the forms are learned."""
    pieces, forms = zip(*found)
    domain = forms[0].domain
    if not (folder / PRIOR).exists():
        from rondel.training.prior import fit_prior

        fit_prior(forms, prior or USUAL_PRIOR[domain], run).save(folder / PRIOR)
    if steps == 0:
        return
    if domain == "verse" and not (folder / ADAPTER).exists():
        from rondel.training.adapter import adapt

        adapt(pieces, model, folder / ADAPTER, run, steps)
    if domain == "melody" and not all((folder / name).exists() for name in (MELODY_WEIGHTS, "rhythms.json")):
        from rondel.training.melody import fine_tune

        fine_tune(pieces, folder, run, steps)


def corpus_words(poems: Sequence[Poem]) -> list[str]:
    """Words that three poems or more use and the writer does not know, such as those of a dialect."""
    known, counts = table("words"), Counter[str]()
    for poem in poems:
        words = own_words(poem.lines)
        counts.update([w for w in words if w.isalpha() and w.lower() not in known and w not in known and len(w) > 2])
    return [word for word, count in counts.most_common(OWN_WORDS) if count >= 3]
