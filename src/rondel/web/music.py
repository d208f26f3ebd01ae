"""Between a draft and its tune or song. Each bar is a piece of ABC, after any upbeat that has its own bar line."""

from dataclasses import replace

from rondel.errors import RondelError, require
from rondel.languages import Lexicons
from rondel.music.abc.reader import parse_abc
from rondel.music.abc.writer import music, to_abc
from rondel.music.chords import with_chords
from rondel.music.intent import heard_against
from rondel.music.notation import notate
from rondel.music.scoring import played_out
from rondel.music.tune import Tune
from rondel.songs.setting import to_tune
from rondel.songs.song import Song
from rondel.web.draft import Draft, split_bar


def with_tune(draft: Draft, tune: Tune) -> Draft:
    """`tune` has a form."""
    parts, lead, time, key = [], "", tune.time, tune.key
    score = played_out(replace(tune, slurs=(), instrument=""))
    for span, measure, signs in zip(tune.spans, score.measures, notate(score, score.parts[0], under_chords=True)):
        if span.time != time:
            lead += f"[M:{span.time}] "
        if span.key != key:
            lead += f"[K:{span.key}] "
        time, key = span.time, span.key
        lead += music(signs, measure) + ("" if span.bar else " | ")
        if span.bar:
            parts.append(lead)
            lead = ""
    assert tune.form is not None
    return draft.in_form(tune.form, tuple(parts)).but(key=str(tune.key), time=str(tune.time), tempo=tune.tempo)


def with_score(draft: Draft, song: Song) -> Draft:
    return draft.but(score=to_abc(song.tune), cuts=tuple(song.cuts), borrowed=False, tempo=0)


def unreadable(draft: Draft) -> frozenset[int]:
    """The parts that are not one bar of ABC, as one is not while it is being typed."""
    if draft.kind != "tune" or _read(draft, draft.gaps):
        return frozenset()
    whole, last = f"[L:1/1]C{draft.time or '4/4'}[L:1/8]", len(draft.parts) - 1

    def reads(at: int) -> bool:
        """Between whole bars, except where it is first or last and so may be short."""
        parts = (*[whole][:at], draft.parts[at], *[whole][: last - at])
        return bool(_read(draft.but(parts=parts), frozenset()))

    return frozenset(at for at in range(last + 1) if at not in draft.gaps and not reads(at))


def tune_of(draft: Draft) -> Tune | None:
    """With a rest for each bar that is empty or unreadable. None if that leaves no note."""
    tune = _read(draft, draft.gaps, unreadable(draft))
    tune = tune and replace(tune, title=draft.title, tempo=draft.tempo, form=draft.form)
    if tune and tune.upbeat and draft.form:
        tune = heard_against(tune, draft.form)[0]
    return with_chords(tune) if tune and draft.chords else tune


def song_of(draft: Draft) -> Song:
    require(bool(draft.score) and not draft.gaps, "the song is not all written yet")
    return to_tune(draft.poem(), draft.shaped, Lexicons().of(), score_of(draft), draft.cuts)


def score_of(draft: Draft) -> Tune:
    """A song's tune, before the present words are set to it."""
    tune = parse_abc(draft.score.splitlines())
    return replace(tune, tempo=draft.tempo or tune.tempo)


def _read(draft: Draft, rests: frozenset[int], dropped: frozenset[int] = frozenset()) -> Tune | None:
    written = enumerate(map(split_bar, draft.parts))
    bars = ("Z" if at in dropped else upbeat + (" Z" if at in rests else notes) for at, (upbeat, notes) in written)
    try:
        tune = parse_abc([f"M:{draft.time or '4/4'}", "L:1/8", f"K:{draft.key or 'C'}", f"| {' | '.join(bars)} |"])
    except RondelError:
        return None
    return tune if len(tune.bars) == len(draft.parts) else None
