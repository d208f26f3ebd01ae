"""Rondel's own writer of poems: a search for each seed, in the form that is asked for or in one that is drawn."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rondel.parallel import Progress, in_order, side_by_side
from rondel.verse.facts import facts_said
from rondel.verse.poem import Poem
from rondel.verse.request import PoemRequest
from rondel.verse.writer.briefs import first_search, one_by_one, write_briefed
from rondel.verse.writer.search import PoemSearch
from rondel.writers import Listener, first_met


def write_poems(request: PoemRequest, seeds: Sequence[int], listener: Listener) -> list[Poem]:
    """The best first. Poems in one form all differ."""
    poems = (_on_cluster if request.cluster else _here)(request, seeds, listener)
    poems = [replace(poem, said=facts_said(request.facts, poem, request.lexicon)) for poem in poems]
    return sorted(poems, key=lambda poem: (sum(not said.lines for said in poem.said), -(poem.score or 0)))


def _here(request: PoemRequest, seeds: Sequence[int], listener: Listener) -> list[Poem]:
    request = replace(request, profile=request.profile.for_briefs()) if request.briefed else request
    search = first_search(request, seeds[0])  # refuses a bad request before the model loads
    if request.draft and not request.rewrite[0]:
        return [poem for seed in seeds if (poem := search.accept(request.draft, 0, seed))]
    if request.draft and (further := sorted(search.request.rewrite[0] - request.rewrite[0])):
        numbers = ", ".join(str(at + 1) for at in further)
        logging.getLogger(__name__).warning("No word fits beside line %s, so that is rewritten too.", numbers)
    model = request.profile.load()  # here, so that its faults are not taken for a form's
    if request.briefed:
        return one_by_one(partial(write_briefed, model), request, seeds, listener)
    model = model.for_pieces(len(seeds))
    if request.form:
        return search.write(model, seeds, listener)

    def in_own_form(seed: int, report: Progress) -> Poem:
        own = Listener(report, None if seeds[1:] else listener.on_lines)
        return first_met(request.attempts(seed), lambda one: PoemSearch(one).write(model, [seed], own)[0])

    return list(side_by_side(in_own_form, seeds, listener.progress))


def _on_cluster(request: PoemRequest, seeds: Sequence[int], listener: Listener) -> list[Poem]:
    """The same poems as on one machine."""
    poems: list[Poem] = []
    write = partial(_here, listener=Listener())
    if request.briefed:  # each depends on those before it
        (poems,) = in_order(partial(write, request), iter([seeds]), request.cluster)
        return poems
    for seed, (poem,) in zip(seeds, in_order(partial(write, request), ([s] for s in seeds), request.cluster, batch=1)):
        if request.form and poem.keys(request.lexicon) in (other.keys(request.lexicon) for other in poems):
            ((poem,),) = in_order(partial(write, replace(request, unlike=poems)), iter([[seed]]), request.cluster)
        poems.append(poem)
        if listener.progress:
            listener.progress(len(poems) / len(seeds))
    return poems
