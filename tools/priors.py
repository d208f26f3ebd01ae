"""Fit the two priors that ship, and measure them on the forms that were held out.

python -m tools.priors --data DIR --work DIR
"""

import argparse
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from rondel.errors import RondelError
from rondel.form import to_dict
from rondel.form.file import from_dict
from rondel.languages.en.lexicon import standard_lexicon
from rondel.languages.meter import parse_meter
from rondel.music import sampling as melody
from rondel.music.tune import Tune
from rondel.parallel import in_order
from rondel.research.poem_corpus import training_poems
from rondel.research.tune_corpus import corpus, held_out
from rondel.training.prior import fit_prior, measure
from rondel.training.resume import resumed
from rondel.training.run import Run
from rondel.verse import sampling as verse
from rondel.verse.analysis import scheme_of
from rondel.verse.poem import Poem
from rondel.verse.relations import ECHOES

LINES = range(8, 21)  # of a poem that is written unasked
FEET = range(2, 7)
BARS = (16, 24, 32)

Found = tuple[bool, dict[str, Any]] | None  # whether a form is held out, and the form as JSON can hold it


def poem_form(stanzas: list[list[str]]) -> Found:
    """Only forms that a reader would take for deliberate: metrical, well rhymed, and alike from stanza to stanza."""
    try:
        poem = verse.opening(Poem(stanzas), LINES[-1])
        if len(poem.lines) not in LINES or len(stanzas[0]) > LINES[-1]:
            return None
        form = verse.learnable(poem, standard_lexicon())[1]
    except RondelError:
        return None
    classes = form.classes(ECHOES)
    rhymed = sum(classes.count(rhyme) > 1 for rhyme in classes) / len(classes)
    metrical = all(verse.scans(slot) and parse_meter(str(slot.traits["meter"])).length in FEET for slot in form.slots)
    near = any("near-rhyme" in link.must for slot in form.slots for link in slot.links)
    patterns = {
        tuple((scheme.index(letter), slot.traits.get("meter")) for letter, slot in zip(scheme, group.slots))
        for scheme, group in zip(scheme_of(form), form.groups)
    }
    regular = len(patterns) == 1 < len(form.groups) and rhymed >= 0.5
    one_meter = len({slot.traits.get("meter") for slot in form.slots}) == 1
    if not metrical or near or not (regular or (rhymed == 1 and one_meter and form.name)):
        return None
    return zlib.crc32(stanzas[0][0].encode()) % 10 == 0, to_dict(form)


def tune_form(tune: Tune) -> Found:
    try:
        form = melody.learnable(tune)[1]
    except RondelError:
        return None
    whole = len(form) in BARS and set(form.shape) <= {4, 8} and all(bar.notes for bar in tune.bars)
    return (held_out(tune), to_dict(form)) if whole and form.slots[-1].traits.get("cadence") == "closed" else None


def learn(name: str, pieces: Iterable[Any], find: Callable[[Any], Found], kind: str, path: Path, run: Run) -> None:
    rows = resumed(run, f"forms-{name}", "Finding forms", list(pieces), lambda left: in_order(find, iter(left)))
    seen, unseen = ([from_dict(form) for held, form in filter(None, rows) if held == side] for side in (False, True))
    prior = fit_prior(seen, kind, run, name)
    prior.save(path)
    print(f"{name}: {kind} on {len(seen)} forms; held out: {measure(prior, unseen)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    learn("tunes", corpus(args.data), tune_form, "window", melody.SHIPPED_PRIOR, Run(args.work))
    learn("poems", training_poems(args.data), poem_form, "lstm-vae", verse.SHIPPED_PRIOR, Run(args.work))


if __name__ == "__main__":
    main()
