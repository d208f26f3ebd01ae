"""The verb that writes poems: `poem`."""

import json
import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypedDict, Unpack, overload

from rondel.api.language import Language, choose_language
from rondel.api.options import choose_seed, refuse_outputs, require_compatible
from rondel.errors import located, require, saving
from rondel.files import StrPath, write_text
from rondel.form import Form
from rondel.form import save_form as save_form_file
from rondel.formats.poems import PoemSource, read_poem
from rondel.formats.text import set_in_page
from rondel.languages.en.detection import require_english
from rondel.languages.en.lexicon import Lexicon, load_lexicon
from rondel.verse.analysis import analyze_poem
from rondel.verse.domain import verse_form
from rondel.verse.poem import GAP, Poem
from rondel.verse.voices import VOICES

MAX_TOPIC = 300
MAX_COUNT = 100
MAX_PARTICLES = 256


class WordsOptions(TypedDict, total=False):
    """Those that `song` has too."""

    form: Form | StrPath | None
    meter: str | None
    model: StrPath | None
    style: StrPath | None
    voice: str | None
    effort: str
    seed: int | None
    cluster: str | None
    pronunciations: StrPath | None
    output: StrPath | None
    save_form: StrPath | None
    progress: Callable[[float], None] | None
    on_lines: Callable[[list[list[str]]], None] | None


class Options(WordsOptions, total=False):
    like: PoemSource | None
    fill: PoemSource | None
    revise: PoemSource | None
    free: bool
    include: str | Sequence[str]
    avoid: str | Sequence[str]
    writer: str | None
    particles: int | None


@overload
def poem(topic: str | None = None, *, n: None = None, **options: Unpack[Options]) -> Poem: ...
@overload
def poem(topic: str | None = None, *, n: int, **options: Unpack[Options]) -> list[Poem]: ...
def poem(
    topic: str | None = None,
    *,
    n: int | None = None,
    form: Form | StrPath | None = None,
    meter: str | None = None,
    like: PoemSource | None = None,
    fill: PoemSource | None = None,
    revise: PoemSource | None = None,
    free: bool = False,
    include: str | Sequence[str] = (),
    avoid: str | Sequence[str] = (),
    model: StrPath | None = None,
    style: StrPath | None = None,
    writer: str | None = None,
    voice: str | None = None,
    effort: str = "normal",
    particles: int | None = None,
    seed: int | None = None,
    cluster: str | None = None,
    pronunciations: StrPath | None = None,
    output: StrPath | None = None,
    save_form: StrPath | None = None,
    progress: Callable[[float], None] | None = None,
    on_lines: Callable[[list[list[str]]], None] | None = None,
) -> Poem | list[Poem]:
    """Write a poem about `topic` or, given `n`, a list of that many different ones, the best first.

    The form is `form` (a name, a scheme, a file or a Form), or that of the poem `like`, or else drawn from the prior
    for each poem. `save_form` saves the first one's. `fill` is a draft whose `___` gaps are written. `revise` is a
    poem of which only the lines that break the form are rewritten. `style` is a folder made by `train`; one that has a
    generator can write `free` of any form, and such poems are not ranked. `voice` is modern, light, warm or classic,
    and `effort` fast, normal or best. `progress` is called with the share of the work that is done, and `on_lines` with
    a single poem's stanzas as far as they are settled; after a dead end, those start again. `cluster` is the
    address of a Dask scheduler to write on.
    """
    # Imported here so that the verbs that only read start sooner.
    from rondel.api.commission import Commission
    from rondel.api.styles import choose_writer, refuse_options, write_by_system
    from rondel.research.names import DEFAULT
    from rondel.verse.sampling import SHIPPED_PRIOR

    seed = choose_seed(seed)
    seeds = range(seed, seed + (n or 1))
    require(n is None or 1 <= n <= MAX_COUNT, f"the number of poems must be from 1 to {MAX_COUNT}")
    require(len(topic or "") <= MAX_TOPIC, f"a topic may have at most {MAX_TOPIC} characters")
    require_compatible(form, like, fill, revise)
    refuse_outputs([output, save_form], form, like, fill, revise, pronunciations)
    choice = choose_writer("verse", style, writer)
    language = choose_language(choice.style, model, effort)
    width = language.particles(effort) if particles is None else particles
    require(1 <= width <= MAX_PARTICLES, f"the number of particles must be from 1 to {MAX_PARTICLES}")
    require(voice is None or voice in VOICES, f"the voice must be one of {', '.join(VOICES)}")
    own_voice = language.schooling in ("adapted", "generator")
    require(voice is None or not own_voice, f"the style {style} has a voice of its own, and cannot be given --voice")
    shaping = {"form": form, "meter": meter, "like": like, "fill": fill, "revise": revise, "writer": writer}
    for name, value in (shaping | {"include": include, "avoid": avoid, "cluster": cluster}).items() if free else ():
        require(not value, f"--free writes with no constraint, so it cannot be given with --{name}")
    lexicon = load_lexicon(pronunciations)

    if like is not None:
        place, pattern = read_poem(like)
        with located(place):
            form = analyze_poem(pattern, lexicon).form
    given, draft, wanted = None, None, None if form is None else verse_form(form, meter)
    if (source := fill if fill is not None else revise) is not None:
        given, wanted, draft = _drafted(source, revise is not None, wanted, meter, lexicon, _words(avoid))
        topic = topic or given.title[:MAX_TOPIC]
    subject = (topic or "").encode(errors="replace").decode()

    commission = Commission(
        topic=subject, form=wanted, meter=meter, draft=draft, lexicon=lexicon, include=_words(include),
        avoid=_words(avoid), voice=voice, style=style, model=model, effort=effort, particles=width,
    )  # fmt: skip
    if free:
        poems = [
            _free_poem(language, subject, choice.style.manifest.words if choice.style else [], lexicon, s)
            for s in seeds
        ]
    elif choice.writer != DEFAULT:
        refuse_options(
            choice, fill=fill, revise=revise, include=include, avoid=avoid, model=model, voice=voice, cluster=cluster
        )
        if subject:
            logging.getLogger(__name__).warning("The paper's systems take no topic, so '%s' is not used.", subject)
        poems = write_by_system(choice, seeds, SHIPPED_PRIOR, commission.forms, progress)
    else:
        poems = (
            commission.write_on(cluster, seeds, progress) if cluster else commission.write(seeds, progress, on_lines)
        )
        poems.sort(key=lambda one: -(one.score or 0))
    if given is not None:
        poems = [set_in_page(one, given) for one in poems]
    if output is not None:
        with saving(text := format_poems(poems, wants_json(output))):
            write_text(output, text)
    if save_form is not None and poems[0].form:
        save_form_file(poems[0].form, save_form)
    return poems[0] if n is None else poems


def _free_poem(language: Language, topic: str, words: list[str], lexicon: Lexicon, seed: int) -> Poem:
    """Its form is whatever is found in it."""
    from rondel.verse.writer.free import write_freely

    require(language.schooling == "generator", "--free needs a --style that was trained with --method")
    written = write_freely(language.load(), topic, words, seed)
    return replace(written, form=analyze_poem(written, lexicon).form)


def _drafted(
    source: PoemSource, revising: bool, form: Form | None, meter: str | None, lexicon: Lexicon, avoid: list[str]
) -> tuple[Poem, Form, list[str | None]]:
    """The poet's text, the form that it is to keep, and what is kept of each line."""
    from rondel.verse.drafts import draft_form, fit_draft
    from rondel.verse.revision import lines_that_stand

    place, given = read_poem(source, gaps=not revising)
    with located(place):
        if any(line.keys for stanza in given.parts(lexicon) for line in stanza):
            require_english([line for stanza in given.parts(lexicon) for line in stanza])
    form = form or verse_form(draft_form(given, lexicon), meter)
    with located(place):
        form, draft = lines_that_stand(given, form, lexicon, avoid) if revising else fit_draft(given, form)
        open_ended = revising or any(text is None or GAP.search(text) for text in draft)
        require(open_ended, "there is nothing to fill: write ___ for a line, or for some words of one")
    return given, form, draft


def wants_json(output: StrPath | None) -> bool:
    return Path(output or "").suffix.lower() in (".json", ".jsonl")


def format_poems(poems: Sequence[Poem], as_json: bool) -> str:
    if as_json:
        return "".join(json.dumps(one.to_dict()) + "\n" for one in poems)
    return "\n\n* * *\n\n".join(one.page or str(one) for one in poems) + "\n"


def _words(given: str | Sequence[str]) -> list[str]:
    return re.findall(r"[^\s,;]+", given if isinstance(given, str) else " ".join(given))
