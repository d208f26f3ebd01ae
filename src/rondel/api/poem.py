"""The verb that writes poems: `poem`."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypedDict, Unpack, overload

from rondel.api.options import choose_seeds, files_among, refuse_options, require_compatible
from rondel.errors import located, require, require_extra
from rondel.files import StrPath, without_controls
from rondel.form import Form
from rondel.formats import Outputs, PieceSource, one_piece
from rondel.formats.text.page import set_in_page
from rondel.languages import Lexicon, Lexicons, Line, language_of
from rondel.languages.choice import USUAL, detect
from rondel.models.profile import choose_profile, multilingual_profile
from rondel.style import load_style
from rondel.verse.domain import form_language, verse_form, with_acrostic
from rondel.verse.drafts import refolded, with_changes, with_draft
from rondel.verse.parody import form_like
from rondel.verse.poem import Poem
from rondel.verse.request import Drafter, PoemRequest
from rondel.verse.taste import taste_in
from rondel.writers import OWN, Listener, choose_writer, load_writer

MAX_TOPIC = 300
MAX_FACTS = 16
MAX_COUNT = 100
MAX_PARTICLES = 256


class WordsOptions(TypedDict, total=False):
    """Those that `song` has too."""

    say: str | Sequence[str]
    drafter: str | None
    drafter_model: str | None
    form: Form | StrPath | None
    meter: str | None
    model: StrPath | None
    style: StrPath | None
    voice: str | None
    effort: str
    seed: int | None
    cluster: str | None
    language: str | None
    accent: str | None
    pronunciations: StrPath | None
    output: StrPath | None
    save_form: StrPath | None
    progress: Callable[[float], None] | None
    on_lines: Callable[[list[list[str]]], None] | None


class PoemOptions(WordsOptions, total=False):
    like: PieceSource | None
    acrostic: str | None
    fill: PieceSource | None
    revise: PieceSource | None
    strict: bool
    free: bool
    include: str | Sequence[str]
    avoid: str | Sequence[str]
    writer: str | None
    particles: int | None


@overload
def poem(topic: str | None = None, *, n: None = None, **options: Unpack[PoemOptions]) -> Poem: ...
@overload
def poem(topic: str | None = None, *, n: int, **options: Unpack[PoemOptions]) -> list[Poem]: ...
def poem(
    topic: str | None = None,
    *,
    n: int | None = None,
    say: str | Sequence[str] = (),
    form: Form | StrPath | None = None,
    meter: str | None = None,
    like: PieceSource | None = None,
    acrostic: str | None = None,
    fill: PieceSource | None = None,
    revise: PieceSource | None = None,
    strict: bool = False,
    free: bool = False,
    include: str | Sequence[str] = (),
    avoid: str | Sequence[str] = (),
    model: StrPath | None = None,
    style: StrPath | None = None,
    writer: str | None = None,
    drafter: str | None = None,
    drafter_model: str | None = None,
    voice: str | None = None,
    effort: str = "normal",
    particles: int | None = None,
    seed: int | None = None,
    cluster: str | None = None,
    language: str | None = None,
    accent: str | None = None,
    pronunciations: StrPath | None = None,
    output: StrPath | None = None,
    save_form: StrPath | None = None,
    progress: Callable[[float], None] | None = None,
    on_lines: Callable[[list[list[str]]], None] | None = None,
) -> Poem | list[Poem]:
    """Write a poem about `topic` or, given `n`, a list of that many different ones, the best first.

    `say` has facts for it to say, in order, and its `said` tells where each went. `drafter` is the URL of an
    OpenAI-compatible server, whose `drafter_model` drafts the poem for Rondel to mend.

    The form is `form` (a name, a scheme, a file or a Form), or that of the poem `like`, or else drawn from the prior
    for each poem. `save_form` saves the first one's. The lines' first letters spell `acrostic`.

    `fill` is a draft whose `___` gaps are written. `revise` is a
    poem of which only the lines that break the form are rewritten. `style` is a folder made by `train`; one that has a
    generator can write `free` of any form, and such poems are not ranked. `voice` is modern, light, warm or classic,
    and `effort` fast, normal or best. `progress` is called with the share of the work that is done, and `on_lines` with
    a single poem's stanzas as far as they are settled; after a dead end, those start again. `cluster` is the
    address of a Dask scheduler to write on. A poem that is given as a `str` is its text; a file is a `Path`.
    """
    seeds = choose_seeds(seed, n, MAX_COUNT, "poems")
    require_compatible(form, like, fill, revise)
    outputs = Outputs(Poem, len(seeds), output, save_form, (form, *files_among(like, fill, revise), pronunciations))
    lexicons, source = Lexicons.asked(language, accent, pronunciations), revise if fill is None else fill
    place, draft = ("", None) if source is None else one_piece(source, Poem, gaps=fill is not None)
    like_place, pattern = ("", None) if like is None else one_piece(like, Poem)
    with located(place or like_place):
        lexicon = brief_lexicon(lexicons, topic, say, form, draft or pattern)
    request = words_request(lexicon, topic, meter, model, style, voice, effort, cluster, say)
    request = with_drafter(request, drafter, drafter_model)
    allowed = particles is None or 1 <= particles <= MAX_PARTICLES
    require(allowed, f"the number of particles must be from 1 to {MAX_PARTICLES}")
    name = "free" if free else choose_writer("verse", request.style, writer)
    own_words = {
        "say": say,
        "acrostic": acrostic,
        "drafter": drafter,
        "fill": fill,
        "revise": revise,
        "include": include,
        "avoid": avoid,
        "cluster": cluster,
    }
    if free:
        reason = "--free writes with no constraint, so it cannot be given with {}"
        refuse_options(reason, form=form, meter=meter, like=like, writer=writer, **own_words)
    elif name != OWN:
        refuse_options(
            f"only Rondel's own writer takes {{}}, and '{name}' does not", model=model, voice=voice, **own_words
        )
        if request.topic:
            logging.getLogger(__name__).warning(
                "The paper's systems take no topic, so '%s' is not used.", request.topic
            )

    if pattern:
        with located(like_place):
            form = form_like(pattern, pattern.lexicon(replace(lexicons, language=None), lexicon.code))
    if acrostic is not None:
        form = with_acrostic(None if form is None else verse_form(form), acrostic)
    wanted = None if form is None else verse_form(form, meter)
    request = replace(
        request, form=wanted, include=_words(include), avoid=_words(avoid), particles=particles, strict=strict
    )
    if draft:
        with located(place):
            request = with_draft(
                replace(request, topic=request.topic or draft.title[:MAX_TOPIC]), draft, fill is not None
            )
        if (
            fill is None
            and wanted
            and not request.rewrite[0]
            and request.form != wanted.with_length(len(request.draft))
        ):
            logging.getLogger(__name__).warning(
                "The poem keeps a variant of this form, or a meter of its own that the form allows. To hold it to the "
                "form exactly, give --meter, or delete `variants` and `any_meter` from the form's file."
            )

    poems = load_writer("verse", "drafter" if drafter else name)(request, seeds, Listener(progress, on_lines))
    poems = [set_in_page(refolded(one, draft, request), draft) if draft else one for one in poems]
    poems = [with_changes(one, draft) if draft and fill is None else one for one in poems]
    outputs.save(poems)
    return poems[0] if n is None else poems


def brief_lexicon(
    lexicons: Lexicons, topic: str | None, say: str | Sequence[str], form: Form | StrPath | None, given: Poem | None
) -> Lexicon:
    """That of a `given` poem; or if it is too short to tell, of the brief; or of the form."""
    if given and (known := lexicons.language or given.language or detect(given.lines)):
        return lexicons.of(known=known)
    texts = [topic or "", *_facts(say), *(given.lines if given else ())]
    return lexicons.of((text[:MAX_TOPIC] for text in texts), likely=form_language(form))


def words_request(
    lexicon: Lexicon, topic: str | None, meter: str | None = None, model: StrPath | None = None,
    style: StrPath | None = None, voice: str | None = None, effort: str = "normal", cluster: str | None = None,
    say: str | Sequence[str] = (),
) -> PoemRequest:  # fmt: skip
    """What a poem and a song's words have in common. It has no form yet."""
    require(len(topic or "") <= MAX_TOPIC, f"a topic may have at most {MAX_TOPIC} characters")
    opened = None if style is None else load_style(style, "verse")
    language, facts = language_of(lexicon.code), _facts(say)
    require(not opened or lexicon.code == USUAL, f"a style writes English, and this is to be in {language.NAME}")
    profile = choose_profile(opened, model, effort) if lexicon.code == USUAL else multilingual_profile(model, effort)
    require(len(facts) <= MAX_FACTS, f"a brief may have at most {MAX_FACTS} facts")
    require(all(len(fact) <= MAX_TOPIC for fact in facts), f"a fact may have at most {MAX_TOPIC} characters")
    request = PoemRequest(
        lexicon, profile, _clean(topic or ""), meter=meter, voice=voice, style=opened,
        effort=effort, cluster=cluster, say=[" ".join(_clean(fact).split()) for fact in facts],
        taste=taste_in(lexicon.code),
    )  # fmt: skip
    for fact in request.say:
        require(bool(Line(fact, request.lexicon).keys), f"there are no words to say in the fact '{fact}'")
    voices = request.language.prompts.VOICES
    require(voice is None or voice in voices, f"the voice must be one of {', '.join(voices)}")
    require(not (voice and profile.own_voice), f"the style {style} has a voice of its own, and cannot be given --voice")
    return request


def with_drafter(request: PoemRequest, url: str | None, model: str | None) -> PoemRequest:
    if url is None and model is None:
        return request
    require(bool(url and model), "--drafter URL and --drafter-model NAME go together")
    assert url and model
    known = re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[!-~]*)?", url, re.I | re.A)
    require(bool(known), "--drafter takes a URL like http://localhost:11434/v1, with no name or key before the host")
    require_extra("drafter", "--drafter", "openai")
    return replace(request, drafter=Drafter(url, model))


def _facts(say: str | Sequence[str]) -> list[str]:
    return [say] if isinstance(say, str) else list(say or ())


def _clean(text: str) -> str:
    return without_controls(text).encode(errors="replace").decode()


def _words(given: str | Sequence[str]) -> list[str]:
    return re.findall(r"[^\s,;]+", given if isinstance(given, str) else " ".join(given))
