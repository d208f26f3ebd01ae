"""Between a draft and its tune or song. Each bar is a piece of ABC, after any upbeat that has its own bar line."""

from dataclasses import replace

from rondel import Song, Tune
from rondel.errors import RondelError, require
from rondel.melody.chords import with_chords
from rondel.melody.files.abc_reader import parse_abc
from rondel.melody.files.abc_writer import music, to_abc
from rondel.melody.files.notation import notate
from rondel.songs.setting import to_tune
from rondel.verse.lexicon import load_lexicon
from rondel.web.draft import Draft


def with_tune(draft: Draft, tune: Tune) -> Draft:
    """`tune` has a form."""
    parts, lead, time, key = [], "", tune.time, tune.key
    for span, signs in notate(replace(tune, slurs=())):
        lead += f"[M:{span.time}] " * (span.time != time) + f"[K:{span.key}] " * (span.key != key)
        time, key = span.time, span.key
        lead += music(signs, key) + " | " * (not span.bar)
        if span.bar:
            parts.append(lead)
            lead = ""
    assert tune.form is not None
    return draft.in_form(tune.form, tuple(parts)).but(key=str(tune.key), time=str(tune.time), tempo=tune.tempo)


def with_score(draft: Draft, song: Song) -> Draft:
    return draft.but(score=to_abc(song.tune), cuts=tuple(song.cuts), borrowed=False)


def unreadable(draft: Draft) -> frozenset[int]:
    """The parts that are not one bar of ABC, as one is not while it is being typed."""
    if draft.kind != "tune" or _read(draft, draft.gaps):
        return frozenset()
    whole = "[L:1/1]C" + (draft.time or "4/4") + "[L:1/8]"
    alone = (
        (at, (whole, text, whole)[not at : 2 + (at + 1 < len(draft.parts))]) for at, text in enumerate(draft.parts)
    )
    return frozenset(
        at for at, parts in alone if at not in draft.gaps and not _read(draft.but(parts=parts), frozenset())
    )


def tune_of(draft: Draft, without: frozenset[int] = frozenset()) -> Tune | None:
    """With a rest for each bar that is empty, unreadable or left out. None if that leaves no note."""
    tune = _read(draft, without | draft.gaps, unreadable(draft))
    tune = tune and replace(tune, title=draft.title, tempo=draft.tempo, form=draft.form)
    return with_chords(tune) if tune and draft.chords and not without else tune


def song_of(draft: Draft) -> Song:
    require(bool(draft.score) and not draft.gaps, "the song is not all written yet")
    return to_tune(draft.poem(), draft.shaped, load_lexicon(), parse_abc(draft.score.splitlines()), draft.cuts)


def _read(draft: Draft, rests: frozenset[int], dropped: frozenset[int] = frozenset()) -> Tune | None:
    bars = (
        "Z" if at in dropped else "".join(text.rpartition("|")[:2]) + " Z" if at in rests else text
        for at, text in enumerate(draft.parts)
    )
    try:
        tune = parse_abc([f"M:{draft.time or '4/4'}", "L:1/8", f"K:{draft.key or 'C'}", f"| {' | '.join(bars)} |"])
    except RondelError:
        return None
    return tune if len(tune.bars) == len(draft.parts) else None
