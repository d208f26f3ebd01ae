"""A draft as the core's judge sees it."""

from collections.abc import Collection
from typing import Any

from rondel.form import Report, Revision, check, plan_revision
from rondel.form.model import cut
from rondel.languages import Lexicons
from rondel.models.profile import Profile
from rondel.verse.facts import facts_said
from rondel.verse.poem import Said
from rondel.verse.request import PoemRequest
from rondel.web.draft import Draft
from rondel.web.music import tune_of, unreadable


def _parts(draft: Draft) -> list[Any]:
    """None for each that is still to be written, or cannot be read."""
    skipped = draft.gaps | unreadable(draft)
    if draft.kind != "tune":
        return [None if at in skipped else draft.domain.parse(text) for at, text in enumerate(draft.parts)]
    tune = tune_of(draft)
    return [tune.bars[at] if tune and at not in skipped else None for at in range(len(draft.parts))]


def report_on(draft: Draft, without: Collection[int] = ()) -> Report:
    parts = [None if at in without else part for at, part in enumerate(_parts(draft))]
    return check(cut(parts, draft.shaped.shape), draft.shaped, draft.domain)


def to_mend(draft: Draft) -> Revision:
    """The gaps, and the unlocked parts that are at fault. A locked part stays even if it cannot be read."""
    form, choices = plan_revision(_parts(draft), draft.shaped, draft.domain, draft.locked)
    return Revision(form, tuple(chosen - (draft.locked - draft.unwritten) for chosen in choices))


def said_in(draft: Draft) -> tuple[Said, ...]:
    """Where each fact of the title and the brief stands."""
    request = PoemRequest(Lexicons().of(), Profile(""), draft.title, say=draft.facts)
    return facts_said(request.facts, draft.poem(), request.lexicon) if draft.form and draft.kind != "tune" else ()
