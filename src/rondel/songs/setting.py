"""Set a poem to a new tune, or to one that is given."""

from collections.abc import Sequence
from dataclasses import replace

from rondel.errors import require
from rondel.form import Form
from rondel.languages import Lexicon, Line, Sung, language_of
from rondel.music.key import Key
from rondel.music.time import Time
from rondel.music.tune import Tune
from rondel.songs.lining import Lining
from rondel.songs.phrase import Phrase, phrases_of
from rondel.songs.song import Song, assemble
from rondel.songs.strains import sections
from rondel.songs.underlay import FIRM, PLIANT
from rondel.verse.poem import Poem

MAX_LINES = 200
MAX_SYLLABLES = 40  # in a line
FASTEST = 132  # quarter notes a minute, for a tune that states no tempo
UNALTERED = 100.0  # the cost of changing a note of the tune that the words were written for


def require_singable(count: int) -> None:
    require(count <= MAX_LINES, f"a song may have at most {MAX_LINES} lines, and this has {count}")


def singing_tempo(tune: Tune) -> int:
    return tune.tempo or min(tune.speed, FASTEST)


def to_new_tune(
    poem: Poem, form: Form, lexicon: Lexicon, seed: int, key: Key | None = None, time: Time | None = None,
    compass: tuple[int, int] | None = None,
) -> Song:  # fmt: skip
    from rondel.music.writer.sung import TEMPOS  # these load the runtime
    from rondel.songs.composer import compose

    lines = _sung(poem, form, lexicon)
    song = assemble(replace(poem, form=form), lines, compose(form, lines, seed, key, time, compass), PLIANT)
    return _headed(song, TEMPOS[song.tune.time])


def to_tune(poem: Poem, form: Form, lexicon: Lexicon, tune: Tune, cuts: Sequence[int] | None = None) -> Song:
    """The tune is repeated as often as the words need. `cuts` has the first note of each line, where that is known."""
    lines, shape = _sung(poem, form, lexicon), sections(form.shape)
    phrases = phrases_of(tune, cuts or Lining(tune).for_words(list(map(len, lines)), shape))
    order = _order(phrases, shape)
    made_for_it = cuts and all(slot.traits.get("steady") for slot in form.slots)
    song = assemble(replace(poem, form=form), lines, [phrases[at] for at in order], UNALTERED if made_for_it else FIRM)
    used = len(set(order))
    remarks = [f"the words fill only {used} of the tune's {len(phrases)} phrases"] * (used < len(phrases))
    return _headed(replace(song, tune=replace(song.tune, remarks=tuple(remarks))), singing_tempo(tune))


def _order(phrases: Sequence[Phrase], shape: Sequence[int]) -> list[int]:
    """A stanza goes on through the tune if there is room, or else starts it again. The song ends as the tune does."""
    order: list[int] = []
    for size in shape:
        start = order[-1] + 1 if order and order[-1] + size < len(phrases) else 0
        order += [(start + at) % len(phrases) for at in range(size)]
    if (phrases[order[-1]].notes[-1].pitch - phrases[-1].notes[-1].pitch) % 12:
        order[-1] = len(phrases) - 1
    return order


def _sung(poem: Poem, form: Form, lexicon: Lexicon) -> list[list[Sung]]:
    require_singable(len(poem.lines))
    require(len(poem.lines) == len(form), f"the words have {len(poem.lines)} lines, and the form has {len(form)}")
    sung = language_of(lexicon.code).sung_syllables
    lines = [sung(Line(text, lexicon), slot.traits) for text, slot in zip(poem.lines, form.slots)]
    for number, line in enumerate(lines, 1):
        require(bool(line), f"line {number} has no word to sing")
        require(
            len(line) <= MAX_SYLLABLES,
            f"line {number} has {len(line)} syllables, and a song's may have {MAX_SYLLABLES}",
        )
    return lines


def _headed(song: Song, tempo: int) -> Song:
    """A song with no title is known by its first line."""
    title = song.poem.title.strip() or song.poem.lines[0].strip(" ,;:.—")
    return replace(song, tune=replace(song.tune, title=title[0].upper() + title[1:], tempo=tempo))
