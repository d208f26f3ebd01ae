"""A poet's own poem, as a draft to fill or to revise."""

import re
from dataclasses import replace
from itertools import zip_longest

from rondel.errors import require
from rondel.languages import Line
from rondel.verse.domain import verse_form
from rondel.verse.intent import intended_form
from rondel.verse.poem import GAP, Change, Poem
from rondel.verse.readings import is_limerick, unfolded
from rondel.verse.request import PoemRequest


def with_draft(request: PoemRequest, draft: Poem, filling: bool) -> PoemRequest:
    """To write the draft's gaps and what follows its end; and unless `filling`, the lines that break the form.

    With no form in the request, it is the one that the draft implies.
    """
    form = request.form or verse_form(intended_form(draft, request.lexicon), request.meter)
    texts = [line.text for stanza in _as_judged(draft, replace(request, form=form)) for line in stanza]
    if form.period and (len(texts) > len(form) or any(map(GAP.search, texts))):
        form = form.with_length(-(-len(texts) // form.period) * form.period)
    form = form if filling else form.with_length(len(texts))
    require(len(texts) <= len(form), f"the poem has {len(texts)} lines, and the form has room for {len(form)}")
    for number, text in enumerate(texts, 1):
        touched = re.search(r"[^\W_]__|__['’]?[^\W_]", text)
        require(not touched, f"line {number}: a gap stands for whole words, so no letters may touch it")
    texts += ["___"] * (len(form) - len(texts))
    has_gaps = any(map(GAP.search, texts))
    require(has_gaps or not filling, "there is nothing to fill: write ___ for a line, or for some words of one")
    return replace(request, form=form).with_draft(texts, locked=range(len(texts)) if filling else ())


def refolded(written: Poem, draft: Poem, request: PoemRequest) -> Poem:
    """Each limerick that the draft has in four lines, in four lines again."""
    stanzas = list(written.stanzas)
    for at, (own, judged, new) in enumerate(zip(draft.stanzas, _as_judged(draft, request), stanzas)):
        if len(own) < len(judged) == len(new):
            same = new[2:4] == [line.text for line in judged[2:4]]
            stanzas[at] = [*new[:2], own[2] if same else " ".join(new[2:4]), new[4]]
    return replace(written, stanzas=stanzas)


def with_changes(written: Poem, draft: Poem) -> Poem:
    pairs = enumerate(zip_longest(draft.lines, written.lines, fillvalue=""), 1)
    return replace(written, changes=tuple(Change(number, was, now) for number, (was, now) in pairs if was != now))


def _as_judged(draft: Poem, request: PoemRequest) -> list[list[Line]]:
    stanzas = draft.parts(request.lexicon)
    return list(map(unfolded, stanzas)) if request.form and is_limerick(request.form) else stanzas
