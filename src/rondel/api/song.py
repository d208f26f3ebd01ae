"""The verb that writes songs: `song`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Unpack, overload

from rondel.api.options import choose_seeds, files_among, refuse_options
from rondel.api.performance import Finish
from rondel.api.poem import MAX_COUNT, WordsOptions, brief_lexicon, with_drafter, words_request
from rondel.errors import located, require
from rondel.files import StrPath
from rondel.form import Form
from rondel.formats import Outputs, PieceSource, one_piece
from rondel.languages import Lexicons
from rondel.music.harmony.arranging import soprano_remarks
from rondel.music.instruments import VOICE, find_instrument
from rondel.music.key import parse_key
from rondel.music.phrases import MAX_BARS
from rondel.music.time import parse_time
from rondel.music.tune import Tune
from rondel.music.writer.figures import require_time
from rondel.songs.lining import Lining
from rondel.songs.meters import form_for
from rondel.songs.phrase import phrases_of
from rondel.songs.setting import require_singable, to_new_tune, to_tune
from rondel.songs.song import Song
from rondel.verse.analysis import analyze_poem
from rondel.verse.domain import require_words, verse_form
from rondel.verse.poem import GAP, Poem
from rondel.verse.request import PoemRequest
from rondel.writers import Listener, choose_writer, load_writer


class SongOptions(WordsOptions, total=False):
    words: PieceSource | None
    tune: PieceSource | None
    track: str | int | None
    key: str | None
    time: str | None
    range: str | None
    instrument: str | None
    arrange: str | None
    rehearse: str | int | None
    paper: str


@overload
def song(topic: str | None = None, *, n: None = None, **options: Unpack[SongOptions]) -> Song: ...
@overload
def song(topic: str | None = None, *, n: int, **options: Unpack[SongOptions]) -> list[Song]: ...
def song(
    topic: str | None = None,
    *,
    n: int | None = None,
    say: str | Sequence[str] = (),
    form: Form | StrPath | None = None,
    meter: str | None = None,
    words: PieceSource | None = None,
    tune: PieceSource | None = None,
    track: str | int | None = None,
    key: str | None = None,
    time: str | None = None,
    range: str | None = None,
    instrument: str | None = None,
    arrange: str | None = None,
    rehearse: str | int | None = None,
    model: StrPath | None = None,
    style: StrPath | None = None,
    drafter: str | None = None,
    drafter_model: str | None = None,
    voice: str | None = None,
    effort: str = "normal",
    seed: int | None = None,
    cluster: str | None = None,
    language: str | None = None,
    accent: str | None = None,
    pronunciations: StrPath | None = None,
    output: StrPath | None = None,
    paper: str = "a4",
    save_form: StrPath | None = None,
    progress: Callable[[float], None] | None = None,
    on_lines: Callable[[list[list[str]]], None] | None = None,
) -> Song | list[Song]:
    """Write a song about `topic` or, given `n`, a list of that many. `output` saves them, in its extension's format.

    `form` is a poem's, and the tune follows from it. `words` is a poem to be set, and `tune` a tune to write words for,
    or another Song. `key`, `time` and `range` are for a new tune. `instrument`, `arrange` and `rehearse` are as for
    `tune`, and the other options are those of `poem`.
    """
    seeds = choose_seeds(seed, n, MAX_COUNT, "songs")
    if tune is not None:
        refuse_options("{} is for a new tune, and cannot be given with --tune", key=key, time=time, range=range)
    if words is not None:
        reason = "{} is for new words, and cannot be given with --words"
        refuse_options(reason, say=say, drafter=drafter, model=model, style=style, voice=voice, cluster=cluster)
    require(words is None or tune is None or len(seeds) == 1, "with both --words and --tune there is only one song")
    require(track is None or tune is not None, "--track chooses the melody of a --tune")
    outputs = Outputs(
        Song, len(seeds), output, save_form, (form, *files_among(words, tune), pronunciations), paper=paper
    )
    words_place, given = ("", None) if words is None else one_piece(words, Poem)
    with located(words_place):
        lexicon = brief_lexicon(Lexicons.asked(language, accent, pronunciations), topic, say, form, given)
    request = words_request(lexicon, topic, meter, model, style, voice, effort, cluster, say)
    request = with_drafter(request, drafter, drafter_model)
    signs = None if key is None else parse_key(key), None if time is None else parse_time(time)
    finish, player = Finish.asked(arrange, rehearse), None if instrument is None else find_instrument(instrument)
    compass = finish.compass(range, player if player and player.program == VOICE else None)
    require_time(signs[1])
    wanted = None if form is None else verse_form(form, meter)

    air, cuts = None, None
    if isinstance(tune, Song):
        air, cuts = tune.tune, tune.cuts
        wanted = wanted or (tune.form if words is None else None)
    elif tune is not None:
        place, air = one_piece(tune, Tune, track)
        with located(place):
            require(len(air.bars) <= MAX_BARS, f"a song's tune may have at most {MAX_BARS} bars")
            lining = Lining(air)
            if finish.ensemble == "satb":
                soprano_remarks(air)  # before any words are written
        if words is None and wanted is None:
            require(meter is None, "the tune gives the meter, so --meter needs a --form")
            wanted = form_for(phrases_of(air, cuts := lining.free()))
    require_singable(len(wanted or ()))

    request = replace(request, form=wanted)
    if given is None:
        write = load_writer("verse", "drafter" if drafter else choose_writer("verse", request.style, None))
        poems = write(request, seeds, Listener(progress, on_lines))
    else:
        own = _own_words(words_place, given, request)
        poems = [replace(own, seed=number) for number in seeds]
    songs = []
    for one in poems:
        assert one.form is not None and one.seed is not None
        if air is None:
            made = to_new_tune(one, one.form, lexicon, one.seed, *signs, compass)
        else:
            made = to_tune(replace(one, title=one.title or air.title), one.form, lexicon, air, cuts)
        sung = replace(made.tune, instrument=player.name if player else "")
        if finish.ensemble == "satb" and not (air and air.chords):  # a choir finds its own chords
            sung = replace(sung, chords=())
        songs.append(replace(made, tune=finish.of(sung, one.seed), seed=one.seed))
    outputs.save(songs)
    return songs[0] if n is None else songs


def _own_words(place: str, given: Poem, request: PoemRequest) -> Poem:
    with located(place):
        require_singable(count := len(given.lines))
        require(not any(map(GAP.search, given.lines)), "it has gaps; write them first, with `rondel poem --fill`")
        require_words([line for stanza in given.parts(request.lexicon) for line in stanza])
        if request.form:
            form = request.form.with_length(count)
        else:
            form = verse_form(analyze_poem(given, request.lexicon).form, request.meter)
        require(len(form) == count, f"it has {count} lines, and the form has {len(form)}")
    return replace(given, title=given.title or request.topic, form=form, language=request.lexicon.code)
