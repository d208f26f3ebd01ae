"""The verb that sets a tune out anew: `arrange`."""

from dataclasses import replace

from rondel.api.options import files_among
from rondel.errors import located, require
from rondel.files import StrPath
from rondel.formats import Output, PieceSource, pieces
from rondel.formats.reading import tell_set_aside
from rondel.music.chords import with_chords
from rondel.music.instruments import Instrument, find_instrument
from rondel.music.intent import intended_form
from rondel.music.key import MODES, Key, parse_key
from rondel.music.playing import melody_of
from rondel.music.scoring import score_of, with_symbols
from rondel.music.transposing import transposed
from rondel.music.tune import Tune

MAX_TUNES = 2000


def arrange(
    piece: PieceSource,
    *,
    key: str | None = None,
    instrument: str | None = None,
    chords: bool = False,
    track: str | int | None = None,
    output: StrPath | None = None,
    paper: str = "a4",
) -> Tune | list[Tune]:
    """A tune in another `key`, or for an `instrument`. `output` saves it, with all its parts, in any format.

    Of a collection, a list. `chords` adds chord symbols to a tune that has none.
    """
    if output is not None:
        Output(output, Tune, inputs=files_among(piece), paper=paper)  # before any reading
    home, player = None if key is None else parse_key(key), None if instrument is None else find_instrument(instrument)
    tunes: list[Tune] = []
    for place, found in pieces(piece, track=track):
        require(isinstance(found, Tune), f"{place}it is a poem, where a tune is needed")
        require(len(tunes) < MAX_TUNES, f"a book may have at most {MAX_TUNES:,} tunes")
        assert isinstance(found, Tune)
        tell_set_aside(place, found)
        with located(place):
            tunes.append(_arranged(found, home, player, chords))
    if output is not None:
        Output(output, Tune, count=len(tunes), inputs=files_among(piece), paper=paper).save(tunes)
    return tunes if tunes[1:] else tunes[0]


def _arranged(tune: Tune, key: Key | None, player: Instrument | None, chords: bool) -> Tune:
    score = score_of(tune)
    if chords and not tune.chords:
        score = with_symbols(score, with_chords(replace(melody_of(score, True), form=intended_form(tune))).chords)
    if key:
        # Only a tonic may be given, so "A" moves a tune in E minor to A minor.
        require(key.mode in ("major", tune.key.mode), f"it is in {tune.key}, so it cannot be moved to {key}")
        fifths = key.fifths + MODES[key.mode] - tune.key.fifths - MODES[tune.key.mode]
        score = transposed(score, (key.tonic - tune.key.tonic + 5) % 12 - 5, fifths)
    if player:
        score = player.playing(score)
    return replace(
        melody_of(score), form=tune.form, seed=tune.seed, instrument=player.name if player else tune.instrument
    )
