"""The verb that offers other words or lines for one place in a poem: `suggest`."""

from collections.abc import Callable
from dataclasses import replace

from rondel.api.options import choose_seeds
from rondel.api.poem import MAX_TOPIC, words_request
from rondel.errors import located, require
from rondel.files import StrPath
from rondel.form import Form, Revision, check
from rondel.formats import PieceSource, one_piece
from rondel.languages import Lexicons, Line
from rondel.verse.domain import form_language, require_words, verse_domain, verse_form
from rondel.verse.intent import intended_form
from rondel.verse.poem import GAP, Poem
from rondel.verse.suggestions import Suggestion, other_words, word_at
from rondel.writers import OWN, Listener, load_writer

MAX_COUNT = 50
WORDS, LINES = 12, 4


def suggest(
    piece: PieceSource,
    line: int,
    *,
    word: int | None = None,
    form: Form | StrPath | None = None,
    meter: str | None = None,
    n: int | None = None,
    model: StrPath | None = None,
    effort: str = "normal",
    seed: int | None = None,
    language: str | None = None,
    accent: str | None = None,
    pronunciations: StrPath | None = None,
    progress: Callable[[float], None] | None = None,
) -> list[Suggestion]:
    """Up to `n` other lines for a `line` of a poem, or other words for one `word` of it, the best first.

    Both count from 1, and word -1 is the last. Each keeps the `form`, or else the one that the poem is aiming at. The
    poem may be a draft with gaps. A line that has some keeps its own words.
    """
    seeds = choose_seeds(seed, (LINES if word is None else WORDS) if n is None else n, MAX_COUNT, "suggestions")
    place, poem = one_piece(piece, Poem, gaps=True)
    lexicons = Lexicons.asked(language, accent, pronunciations)
    with located(place):
        at, lexicon = line - 1, poem.lexicon(lexicons, form_language(form))
    request = words_request(lexicon, poem.title[:MAX_TOPIC], model=model, effort=effort)
    with located(place):
        require(0 <= at < len(poem.lines), f"the poem has {len(poem.lines)} lines, and so no line {line}")
        require_words([line for stanza in poem.parts(lexicon) for line in stanza])
        wanted = verse_form(form or intended_form(poem, lexicon), meter).with_length(len(poem.lines))
        require(len(wanted) == len(poem.lines), f"the poem has {len(poem.lines)} lines, and the form has {len(wanted)}")
        parts = [[None if GAP.search(text) else Line(text, lexicon) for text in stanza] for stanza in poem.stanzas]
        wanted = check(parts, wanted, verse_domain(lexicon)).form
        old = None if word is None else word_at(poem.lines, at, word)
    if old:
        return other_words(replace(request, form=wanted, draft=poem.lines), at, old, len(seeds))
    copies = wanted.classes(["identical"])
    draft = [
        text if copies[other] != copies[at] or GAP.search(text) else "___" for other, text in enumerate(poem.lines)
    ]
    chosen = frozenset(other for other, text in enumerate(draft) if GAP.search(text))
    request = request.revising(draft, Revision(wanted, (chosen,)))
    written = load_writer("verse", OWN)(replace(request, unlike=[poem]), seeds, Listener(progress))
    return [Suggestion(text) for text in dict.fromkeys(one.lines[at] for one in written)]
