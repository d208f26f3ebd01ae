"""The data of the paper's two tables, split by tune or by poem. Every seed of a table has the same."""

import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, NamedTuple

from rondel.errors import RondelError, require
from rondel.languages.en.lexicon import standard_lexicon
from rondel.music.rhythms import DURATIONS
from rondel.music.sampling import plain
from rondel.music.time import QUARTER, Time
from rondel.music.tune import Tune
from rondel.parallel import in_order
from rondel.research.poem_corpus import records
from rondel.research.programs import PARTS
from rondel.research.tune_corpus import book, held_out, opening, tunes_in
from rondel.verse.analysis import analyze_poem
from rondel.verse.poem import Poem
from rondel.verse.relations import ECHOES
from rondel.verse.sampling import scans

TIMES = (Time(2, 4), Time(3, 4), Time(4, 4), Time(6, 8))
WINDOW = 10


class Split(NamedTuple):
    """Settings are chosen on `validation`, and only then is anything measured on `test`."""

    train: list[Any]
    validation: list[Any]
    test: list[Any]


def _essen() -> Iterator[tuple[bool, Tune]]:
    """The first sixteen bars of each distinct tune that every system can write, after whether it is held out.

    Variants of a tune open alike, and so fall on one side.
    """
    seen = set()
    for path in book("essenFolksong"):
        for whole in tunes_in(path):
            if whole.time in TIMES and len(whole.bars) >= PARTS and not any(bar.excess for bar in whole.bars[:PARTS]):
                with suppress(RondelError):
                    tune = plain(whole, PARTS)
                    notes = tuple((note.pitch - tune.notes[0].pitch, note.start) for note in tune.notes)
                    on_grid = all(note.length in DURATIONS and note.length % (QUARTER // 4) == 0 for note in tune.notes)
                    if on_grid and all(bar.onsets[:1] == (0,) for bar in tune.bars) and notes not in seen:
                        seen.add(notes)
                        yield held_out(tune, one_in=5), tune


def essen_split(train: int, test: int) -> Split:
    """As many tunes as are asked for on each side, or as there are. Those for validation are a seventh of `train`."""
    found = list(islice(_essen(), 10 * (train + test)))
    random.Random(0).shuffle(found)
    seen = [tune for held, tune in found if not held][:train]
    apart = set(list(dict.fromkeys(map(opening, seen)))[::7])
    learned, aside = ([tune for tune in seen if (opening(tune) in apart) == side] for side in (False, True))
    return Split(learned, aside, [tune for held, tune in found if held][:test])


def _rhymed(window: Poem) -> Poem | None:
    try:
        form = analyze_poem(window, standard_lexicon()).form
    except RondelError:
        return None
    classes = form.classes(ECHOES)
    rhymed = sum(classes.count(rhyme) > 1 for rhyme in classes)
    return window if rhymed >= 4 and sum(map(scans, form.slots)) >= WINDOW - 1 else None


def _windows(data: Path, count: int) -> list[Poem]:
    """Ten lines of rhymed and metrical verse from each of `count` poems, beginning where a stanza does."""
    rng = random.Random(0)
    poems = list(records(data, "poems_gutenberg"))
    rng.shuffle(poems)

    def candidates() -> Iterator[Poem]:
        seen: set[str] = set()
        for poem in poems:
            stanzas = poem["stanzas"]
            left = list(accumulate(map(len, reversed(stanzas))))[::-1]
            if starts := [at for at, lines in enumerate(left) if lines >= WINDOW]:
                rest = stanzas[rng.choice(starts) :]
                before = accumulate(map(len, rest), initial=0)
                cut = [stanza[: WINDOW - done] for stanza, done in zip(rest, before) if done < WINDOW]
                if seen.isdisjoint(lines := [line.lower() for stanza in cut for line in stanza]):
                    seen.update(lines)
                    with suppress(RondelError):
                        yield Poem(cut, poem["title"] or "")

    return list(islice(filter(None, in_order(_rhymed, candidates())), count))


def poem_split(data: Path, train: int, test: int) -> Split:
    """With as many poems for validation as for the test."""
    found = _windows(data, train + 2 * test)
    require(len(found) == train + 2 * test, f"{data} has too few rhymed poems")
    return Split(found[test:-test], found[:test], found[-test:])
