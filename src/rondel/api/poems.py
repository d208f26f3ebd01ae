"""The verb that writes poems: `poem`."""

import json
import random
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack, overload

from rondel.api.options import choose_seed, require_compatible
from rondel.errors import located, require
from rondel.files import StrPath, refuse_overwriting, write_text
from rondel.form import Form
from rondel.verse.analysis import analyze_poem
from rondel.verse.domain import verse_form
from rondel.verse.language import require_english
from rondel.verse.layout import GAP, set_in_page
from rondel.verse.lexicon import load_lexicon
from rondel.verse.poem import Poem
from rondel.verse.reading import PoemSource, read_poem

if TYPE_CHECKING:
    from rondel.runtime import LanguageModel

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M"
UNASKED = (
    "ballad",
    "ottava-rima",
    "quatrain",
    "rhyme-royal",
    "sonnet",
)  # the seed picks when no form is given
MAX_TOPIC = 300
MAX_COUNT = 100
MAX_PARTICLES = 256


@lru_cache(maxsize=1)
def _model(name: str) -> "LanguageModel":
    from rondel.runtime import load_model

    return load_model(name)


class Options(TypedDict, total=False):
    form: Form | StrPath | None
    meter: str | None
    like: PoemSource | None
    fill: PoemSource | None
    revise: PoemSource | None
    include: str | Sequence[str]
    avoid: str | Sequence[str]
    model: StrPath
    particles: int
    seed: int | None
    pronunciations: StrPath | None
    output: StrPath | None
    progress: Callable[[float], None] | None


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
    include: str | Sequence[str] = (),
    avoid: str | Sequence[str] = (),
    model: StrPath = DEFAULT_MODEL,
    particles: int = 16,
    seed: int | None = None,
    pronunciations: StrPath | None = None,
    output: StrPath | None = None,
    progress: Callable[[float], None] | None = None,
) -> Poem | list[Poem]:
    """Write a poem about `topic` or, given `n`, a list of that many different ones, the best first.

    The form is `form` (a name, a scheme, a file or a Form), or that of the poem `like`. `fill` is a draft
    whose `___` gaps are written. `revise` is a poem of which only the lines that break the form are
    rewritten. `progress` is called with the share of the work that is done.
    """
    # Imported here so that the verbs that only read start sooner.
    from rondel.verse.drafts import draft_form, fit_draft
    from rondel.verse.revision import lines_that_stand
    from rondel.verse.writer import Request, Writer

    seed = choose_seed(seed)
    require(n is None or 1 <= n <= MAX_COUNT, f"the number of poems must be from 1 to {MAX_COUNT}")
    require(1 <= particles <= MAX_PARTICLES, f"the number of particles must be from 1 to {MAX_PARTICLES}")
    require(len(topic or "") <= MAX_TOPIC, f"a topic may have at most {MAX_TOPIC} characters")
    require_compatible(form, like, fill, revise)
    if output is not None:
        refuse_overwriting(output, form, like, fill, revise, pronunciations)
    lexicon = load_lexicon(pronunciations)
    if like is not None:
        place, pattern = read_poem(like)
        with located(place):
            form = analyze_poem(pattern, lexicon).form

    draft: list[str | None]
    if (source := fill if fill is not None else revise) is None:
        wanted = verse_form(random.Random(seed).choice(UNASKED) if form is None else form, meter)
        draft = [None] * len(wanted)
    else:
        place, given = read_poem(source, gaps=fill is not None)
        topic = topic or given.title[:MAX_TOPIC]
        with located(place):
            if any(line.keys for stanza in given.parts(lexicon) for line in stanza):
                require_english([line for stanza in given.parts(lexicon) for line in stanza])
        wanted = verse_form(draft_form(given, lexicon) if form is None else form, meter)
        with located(place):
            wanted, draft = (
                fit_draft(given, wanted) if revise is None else lines_that_stand(given, wanted, lexicon, _words(avoid))
            )
            open_ended = revise is not None or any(text is None or GAP.search(text) for text in draft)
            require(open_ended, "there is nothing to fill: write ___ for a line, or for some words of one")

    topic = (topic or "").encode(errors="replace").decode()
    writer = Writer(Request(topic, wanted, draft, lexicon, _words(include), _words(avoid)))
    poems = writer.write(_model(str(model)), range(seed, seed + (n or 1)), particles, progress)
    if source is not None:
        poems = [set_in_page(one, given) for one in poems]
    if output is not None:
        write_text(output, format_poems(poems, Path(output).suffix.lower() in (".json", ".jsonl")))
    return poems[0] if n is None else poems


def format_poems(poems: Sequence[Poem], as_json: bool) -> str:
    if as_json:
        return "".join(json.dumps(one.to_dict()) + "\n" for one in poems)
    return "\n\n* * *\n\n".join(one.page or str(one) for one in poems) + "\n"


def _words(given: str | Sequence[str]) -> list[str]:
    return re.findall(r"[^\s,;]+", given if isinstance(given, str) else " ".join(given))
