"""Write to a brief, or mend a poem: several tries, each with a plan of its own, of which the best is kept."""

import random
from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from statistics import fmean

from rondel.errors import RondelError
from rondel.languages import Line
from rondel.models.load import LanguageModel
from rondel.parallel import Progress, side_by_side
from rondel.verse.facts import Fact, facts_said, lines_needed, place_facts, roomy_scheme
from rondel.verse.poem import Poem
from rondel.verse.request import PoemRequest
from rondel.verse.writer.plan import plan_lines
from rondel.verse.writer.search import PoemSearch
from rondel.writers import Listener, first_met

TRIES = 2
NARROWER = 0.75  # the share of the particles that each try has


def planned(request: PoemRequest, seed: int) -> PoemRequest:
    """With lines for each fact that the poet's own lines do not say. Facts of the topic give way if room is short."""
    assert request.form
    plans = plan_lines(request.form, request.kept, request.lexicon)
    room = [at for at, plan in enumerate(plans) if not plan.given and at not in request.mended]
    length = fmean(len(plans[at].meter.patterns()[0]) for at in room or range(len(plans)))
    own = [Line(text, request.lexicon) for text in request.draft]
    facts = [Fact(text, request.lexicon) for text in request.facts]
    unsaid = [fact for fact in facts if not (own and fact.lines_in(own))]
    while sum(lines_needed(unsaid, length)) > len(room):
        if not (optional := [fact for fact in unsaid if fact.text not in request.say]):
            raise RondelError(_too_large(unsaid, len(room), length, bool(own)))
        unsaid.remove(optional[-1])
    spans = dict(place_facts(unsaid, room, length, random.Random(seed))) if unsaid else {}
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


def write_briefed(request: PoemRequest, model: LanguageModel, seeds: Sequence[int], listener: Listener) -> list[Poem]:
    """One after another, so that each can open on a rhyme that the others do not."""
    poems: list[Poem] = []

    def report(share: float) -> None:
        if listener.progress:
            listener.progress((len(poems) + share) / len(seeds))

    for seed in seeds:
        poems.append(_best_try(replace(request, unlike=[*request.unlike, *poems]), model, seed, report))
    if listener.on_lines and len(poems) == 1:
        listener.on_lines(poems[0].stanzas)
    return poems


def _best_try(request: PoemRequest, model: LanguageModel, seed: int, progress: Progress) -> Poem:
    shared, refusals = model.for_pieces(TRIES), list[RondelError]()
    form = request.form or first_search(request, seed).request.form
    particles = ceil(NARROWER * request.particles)

    def write(number: int, report: Progress) -> Poem | None:
        own, rewrite = seed + (number << 32), [request.instead] if request.instead and number % 2 else request.rewrite
        try:
            search = first_search(replace(request, form=form, rewrite=rewrite, particles=particles), own)
            return search.write(shared, [own], Listener(report))[0]
        except RondelError as refusal:
            refusals.append(refusal)
            return None

    if not (poems := list(filter(None, side_by_side(write, range(TRIES), progress)))):
        raise refusals[0]
    return replace(max(poems, key=lambda poem: _merit(poem, request)), seed=seed)


def _merit(poem: Poem, request: PoemRequest) -> tuple[int, float]:
    """Fewest facts lost; and then the writer's own score, or for a mended poem how much it keeps of the poet's."""
    lines = [Line(text, request.lexicon) for text in poem.lines]
    lost = sum(not said.lines for said in facts_said(request.facts, poem, request.lexicon))
    if not request.mended:
        return -lost, poem.score or 0
    changed = [(Fact(was, request.lexicon), now) for was, now in zip(request.draft, lines) if was != now.text]
    return -lost, sum(fact.share([now]) - 1 for fact, now in changed if fact.roots)
