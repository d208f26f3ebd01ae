"""Write to a brief, or mend a poem: plan which lines say which fact, or try each line that could be changed."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, repeat
from math import log
from statistics import fmean

from rondel.errors import RondelError
from rondel.languages import Line
from rondel.models.load import LanguageModel
from rondel.parallel import Progress
from rondel.verse.facts import Fact, facts_said, lines_needed, place_facts, roomy_scheme
from rondel.verse.poem import Poem
from rondel.verse.request import PoemRequest
from rondel.verse.writer.plan import plan_lines
from rondel.verse.writer.search import Judged, PoemSearch
from rondel.writers import Listener, first_met


def planned(request: PoemRequest, seed: int) -> PoemRequest:
    """With lines for each fact that has none yet, and that the poet's own lines do not say.

    If room is short, facts of the topic give way. So does any, in a request that came with a plan.
    """
    assert request.form
    plans = plan_lines(request.form, request.kept, request.lexicon)
    facts = [Fact(text, request.lexicon) for text in request.facts]
    spans = {fact: span for fact, span in zip(facts, request.spans) if span}
    taken = {*request.mended, *chain(*spans.values())}
    room = [at for at, plan in enumerate(plans) if not plan.given and at not in taken]
    length = fmean(len(plans[at].meter.patterns()[0]) for at in room or range(len(plans)))
    own = [Line(text, request.lexicon) for text in request.draft]
    unsaid = [fact for fact in facts if fact not in spans and not (own and fact.lines_in(own))]
    while sum(lines_needed(unsaid, length)) > len(room):
        if not (optional := [fact for fact in unsaid if request.spans or fact.text not in request.say]):
            raise RondelError(_too_large(unsaid, len(room), length, bool(own)))
        unsaid.remove(optional[-1])
    spans |= place_facts(unsaid, room, length, random.Random(seed)) if unsaid else ()
    return replace(request, spans=[spans.get(fact, ()) for fact in facts])


def _too_large(facts: Sequence[Fact], room: int, length: float, draft: bool) -> str:
    problem = f"the facts need at least {sum(lines_needed(facts, length))} lines like this form's"
    if draft:
        return f"{problem}, and the draft leaves {room} to write. Put ___ where they should go, and use --fill"
    return (
        f"{problem}, and it has {room}. Leave some out, or try --form '{roomy_scheme(facts)}' --meter iambic-pentameter"
    )


def first_search(request: PoemRequest, seed: int) -> PoemSearch:
    """Needs no model, and refuses a request that cannot be met."""
    return first_met(request.attempts(seed), lambda one: PoemSearch(planned(one, seed) if one.facts else one))


def one_by_one(
    write: Callable[[PoemRequest, int, Listener], Poem], request: PoemRequest, seeds: Sequence[int], listener: Listener
) -> list[Poem]:
    """Each poem knows those before it, so that it can open on a rhyme that they do not."""
    poems: list[Poem] = []
    for at, seed in enumerate(seeds):
        own = Listener(_part(listener, at, len(seeds)), None if seeds[1:] else listener.on_lines)
        poems.append(write(replace(request, unlike=[*request.unlike, *poems]), seed, own))
    return poems


def _part(listener: Listener, at: int, count: int) -> Progress | None:
    tell = listener.progress
    return tell and (lambda share: tell((at + share) / count))


def write_briefed(model: LanguageModel, request: PoemRequest, seed: int, listener: Listener) -> Poem:
    """Where either of two lines could be mended, each is tried."""
    request = replace(request, form=request.form or first_search(request, seed).request.form)
    if not request.instead:
        return first_search(request, seed).write(model, [seed], listener)[0]
    poems, refusals = list[Judged](), list[RondelError]()
    for at, rewrite in enumerate((request.rewrite, [request.instead])):
        try:
            search = first_search(replace(request, rewrite=rewrite), seed)
            poems += search.judged(model, [seed], Listener(_part(listener, at, 2)))
        except RondelError as refusal:
            refusals.append(refusal)
    if not poems:
        raise refusals[0]
    best, _ = max(poems, key=lambda one: _merit(one[0], one[1], request))
    if listener.on_lines:
        listener.on_lines(best.stanzas)
    return best


def _merit(poem: Poem, doubts: Sequence[float], request: PoemRequest) -> tuple[int, float]:
    """Fewest facts lost; and then how sound the new lines are, and how much they keep of the poet's."""
    lost = sum(not said.lines for said in facts_said(request.facts, poem, request.lexicon))
    nats = 0.0
    for was, now, doubt in zip(request.draft, poem.lines, chain(doubts, repeat(0.0))):
        if was != now and (fact := Fact(was, request.lexicon)).roots:
            kept = fact.share([Line(now, request.lexicon)])
            nats += log(max(1 - doubt, 1e-9)) + request.taste.kept_line_bonus * (kept - 1)
    return -lost, nats
