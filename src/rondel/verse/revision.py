"""Which lines of a poem a changed form leaves standing."""

from collections.abc import Sequence

from rondel.form import HOLDS, Form, Link, check
from rondel.languages.en.lexicon import Lexicon
from rondel.languages.line import Line
from rondel.verse.domain import ECHOES, RELATIONS, verse_domain
from rondel.verse.drafts import fit_draft
from rondel.verse.poem import Poem
from rondel.verse.writer.diction import with_inflections


def lines_that_stand(
    poem: Poem, form: Form, lexicon: Lexicon, avoid: Sequence[str] = ()
) -> tuple[Form, list[str | None]]:
    """As `fit_draft`, less each line that breaks the form, or would once the lines before it are mended."""
    form, texts = fit_draft(poem, form.with_length(len(poem.lines)))
    lines = [Line(text, lexicon) for text in poem.lines]
    unwanted = with_inflections(Line(" ".join(avoid), lexicon).keys)
    faults = check([lines], form, verse_domain(lexicon)).faults
    for at, (line, slot) in enumerate(zip(lines, form.slots)):
        # An echo of a line that will be rewritten is judged against what that line will answer.
        moved = [k for k in slot.links if isinstance(k.to, int) and texts[k.to] is None and set(k.must) & set(ECHOES)]
        excused = {name for link in moved for name in link.must}
        broken = any(fault.number == at + 1 and fault.rule not in excused for fault in faults)
        broken |= not unwanted.isdisjoint(line.keys)
        for link in moved:
            source = _source(form, texts, link)
            if "identical" in link.must:
                broken = True
            elif source:
                other = lines[source.to] if isinstance(source.to, int) else Line(form.prototypes[source.to], lexicon)
                broken |= RELATIONS[source.must[0]].degree(line, other) < HOLDS
        if broken:
            texts[at] = None
    return form, texts


def _source(form: Form, texts: Sequence[str | None], link: Link) -> Link | None:
    """Follow an echo back through lines that will be rewritten, to the line that it will then answer."""
    weakest = -1
    while echoes := [ECHOES.index(name) for name in link.must if name in ECHOES]:
        weakest = max(weakest, min(echoes))
        if isinstance(link.to, str) or texts[link.to] is not None:
            return Link(link.to, (ECHOES[weakest],))
        link = next((k for k in form.slots[link.to].links if set(k.must) & set(ECHOES)), Link(0))
    return None
