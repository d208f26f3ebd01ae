"""The verb that writes songs: `song`."""

import builtins
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack, overload

from rondel.api.options import choose_seed, refuse_outputs
from rondel.api.poems import MAX_COUNT, WordsOptions, format_poems, poem, wants_json
from rondel.api.tunes import one_tune
from rondel.errors import located, require, saving
from rondel.files import StrPath, write_text
from rondel.form import Form
from rondel.form import save_form as save_form_file
from rondel.formats import WRITABLE, TuneSource, format_tunes, output_paths, save_tunes
from rondel.formats.poems import PoemSource, read_poem
from rondel.languages.en.lexicon import Lexicon, load_lexicon
from rondel.music.key import parse_key, parse_range
from rondel.music.phrases import MAX_BARS
from rondel.music.time import parse_time
from rondel.songs.lining import Lining
from rondel.songs.meters import form_for
from rondel.songs.phrase import phrases_of
from rondel.songs.setting import require_singable, to_new_tune, to_tune
from rondel.songs.song import Song
from rondel.verse.analysis import analyze_poem
from rondel.verse.domain import verse_form
from rondel.verse.poem import GAP, Poem

FORMATS = (*WRITABLE, ".txt")


class Options(WordsOptions, total=False):
    words: PoemSource | None
    tune: TuneSource | Song | None
    track: str | int | None
    key: str | None
    time: str | None
    range: str | None


@overload
def song(topic: str | None = None, *, n: None = None, **options: Unpack[Options]) -> Song: ...
@overload
def song(topic: str | None = None, *, n: int, **options: Unpack[Options]) -> list[Song]: ...
def song(
    topic: str | None = None,
    *,
    n: int | None = None,
    form: Form | StrPath | None = None,
    meter: str | None = None,
    words: PoemSource | None = None,
    tune: TuneSource | Song | None = None,
    track: str | int | None = None,
    key: str | None = None,
    time: str | None = None,
    range: str | None = None,
    model: StrPath | None = None,
    style: StrPath | None = None,
    voice: str | None = None,
    effort: str = "normal",
    seed: int | None = None,
    cluster: str | None = None,
    pronunciations: StrPath | None = None,
    output: StrPath | None = None,
    save_form: StrPath | None = None,
    progress: Callable[[float], None] | None = None,
    on_lines: Callable[[list[list[str]]], None] | None = None,
) -> Song | list[Song]:
    """Write a song about `topic` or, given `n`, a list of that many. `output` saves them, in its extension's format.

    `form` is a poem's, and the tune follows from it. `words` is a poem to be set, and `tune` a tune to write words for,
    or another Song. `key`, `time` and `range` are for a new tune. The other options are those of `poem`.
    """
    from rondel.songs.composer import require_time

    seed, lexicon = choose_seed(seed), load_lexicon(pronunciations)
    seeds = builtins.range(seed, seed + (n or 1))
    require(n is None or 1 <= n <= MAX_COUNT, f"the number of songs must be from 1 to {MAX_COUNT}")
    for name, value in {"key": key, "time": time, "range": range}.items() if tune is not None else ():
        require(value is None, f"--{name} is for a new tune, and cannot be given with --tune")
    for name, given in (
        {"model": model, "style": style, "voice": voice, "cluster": cluster}.items() if words is not None else ()
    ):
        require(given is None, f"--{name} is for new words, and cannot be given with --words")
    require(words is None or tune is None or len(seeds) == 1, "with both --words and --tune there is only one song")
    require(track is None or tune is not None, "--track chooses the melody of a --tune")
    suffix = Path(output or "").suffix.lower()
    require(output is None or suffix in FORMATS, f"cannot tell a format from {output}; end it in {', '.join(FORMATS)}")
    paths = [] if output is None else [output] if suffix == ".txt" else output_paths(output, len(seeds))
    refuse_outputs([*paths, save_form], form, words, tune, pronunciations)
    signs = None if key is None else parse_key(key), None if time is None else parse_time(time)
    compass = None if range is None else parse_range(range)
    require_time(signs[1])
    wanted = None if form is None else verse_form(form, meter)

    air, cuts = None, None
    if isinstance(tune, Song):
        air, cuts = tune.tune, tune.cuts
        wanted = wanted or (tune.form if words is None else None)
    elif tune is not None:
        place, air = one_tune(tune, track)
        with located(place):
            require(len(air.bars) <= MAX_BARS, f"a song's tune may have at most {MAX_BARS} bars")
            lining = Lining(air)
        if words is None and wanted is None:
            require(meter is None, "the tune gives the meter, so --meter needs a --form")
            wanted = form_for(phrases_of(air, cuts := lining.free()))
    require_singable(len(wanted or ()))

    if words is None:
        poems = poem(
            topic, n=len(seeds), form=wanted, meter=None if wanted else meter, model=model, style=style, voice=voice,
            effort=effort, seed=seed, cluster=cluster, pronunciations=pronunciations, progress=progress,
            on_lines=on_lines,
        )  # fmt: skip
    else:
        own = _own_words(words, topic, wanted, meter, lexicon)
        poems = [replace(own, seed=number) for number in seeds]
    songs = []
    for one in poems:
        assert one.form is not None and one.seed is not None
        if air is None:
            made = to_new_tune(one, one.form, lexicon, one.seed, *signs, compass)
        else:
            made = to_tune(replace(one, title=one.title or air.title), one.form, lexicon, air, cuts)
        songs.append(replace(made, seed=one.seed))
    if output is not None:
        with saving(format_songs(songs, as_json=False)):
            save(songs, output)
    if save_form is not None and songs[0].form:
        save_form_file(songs[0].form, save_form)
    return songs[0] if n is None else songs


def _own_words(source: PoemSource, topic: str | None, form: Form | None, meter: str | None, lexicon: Lexicon) -> Poem:
    place, given = read_poem(source)
    with located(place):
        require_singable(len(given.lines))
        require(not any(map(GAP.search, given.lines)), "it has gaps; write them first, with `rondel poem --fill`")
        found = analyze_poem(given, lexicon).form
        form = verse_form(found, meter) if form is None else form.with_length(len(given.lines))
        require(len(form) == len(given.lines), f"it has {len(given.lines)} lines, and the form has {len(form)}")
    return replace(given, title=given.title or topic or "", form=form)


def format_songs(songs: Sequence[Song], as_json: bool) -> str:
    if as_json:
        return "".join(json.dumps(one.to_dict()) + "\n" for one in songs)
    return format_tunes([one.tune for one in songs], as_json=False)


def save(songs: Sequence[Song], path: StrPath) -> None:
    if wants_json(path):
        write_text(path, format_songs(songs, as_json=True))
    elif Path(path).suffix.lower() == ".txt":
        write_text(path, format_poems([one.poem for one in songs], as_json=False))
    else:
        save_tunes([one.tune for one in songs], path, lambda tune: ())
