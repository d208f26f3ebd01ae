"""Write what a draft lacks, or other candidates for one of its parts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import rondel
from rondel import Slot
from rondel.errors import require
from rondel.files import StrPath
from rondel.web.draft import Draft
from rondel.web.music import tune_of, with_score, with_tune
from rondel.web.verdicts import remarks_on, to_mend

CANDIDATES = 4

# All that is unlocked; only what is missing or at fault; or a song's tune.
Scope = Literal["unlocked", "faults", "tune"]
# Takes news for the page, and raises once the page has stopped listening.
Tell = Callable[[dict[str, Any]], None]


@dataclass(frozen=True)
class DraftWriter:
    """The model is chosen when the studio starts, and never by a request."""

    model: StrPath | None = None
    effort: str = "normal"

    def write(self, draft: Draft, scope: Scope, tell: Tell) -> Draft:
        unlocked = frozenset(range(len(draft.parts))) - draft.locked
        chosen = (
            draft.unwritten | {"unlocked": unlocked, "faults": to_mend(draft, remarks_on(draft)), "tune": set()}[scope]
        )
        unsung = draft.kind == "song" and (scope == "tune" or not draft.score)
        require(bool(chosen or unsung or not draft.form), f"every {draft.domain.part} is locked, or is as it should be")
        if chosen or not draft.form:
            tell({"writing": sorted(chosen)})
            (draft,) = self._versions(draft, chosen, 1, tell)
        if unsung:
            draft = with_score(draft, rondel.song(words=draft.poem(), form=draft.form, key=draft.key, time=draft.time))
        return draft

    def candidates(self, draft: Draft, at: int, tell: Tell) -> list[str]:
        require(0 <= at < len(draft.parts), f"there is no {draft.domain.part} {at + 1}")
        versions = self._versions(draft, draft.gaps | draft.copies(at), CANDIDATES * (1 + (draft.kind == "tune")), tell)
        return [text for text in dict.fromkeys(one.parts[at] for one in versions) if text != draft.parts[at]][
            :CANDIDATES
        ]

    def _versions(self, draft: Draft, chosen: frozenset[int], count: int, tell: Tell) -> list[Draft]:
        """Every part that is not `chosen` is left exactly as it was typed."""
        versions = (
            self._tunes(draft, chosen, count) if draft.kind == "tune" else self._poems(draft, chosen, count, tell)
        )
        kept = {at: text for at, text in enumerate(draft.parts) if at not in chosen}
        return [one.but(parts=tuple(kept.get(at, text) for at, text in enumerate(one.parts))) for one in versions]

    def _poems(self, draft: Draft, chosen: frozenset[int], count: int, tell: Tell) -> list[Draft]:
        given = draft.poem(chosen - draft.gaps) if draft.form else None
        poems = rondel.poem(
            draft.title, n=count, form=draft.form, fill=given if given and set(given.lines) != {"___"} else None,
            model=self.model, effort=self.effort, voice=draft.voice, progress=lambda share: tell({"progress": share}),
            on_lines=lambda stanzas: tell({"stanzas": stanzas}),
        )  # fmt: skip
        return [draft.in_form(one.form, tuple(one.lines)) for one in poems if one.form]

    def _tunes(self, draft: Draft, chosen: frozenset[int], count: int) -> list[Draft]:
        given = tune_of(draft, chosen) if len(chosen) < len(draft.parts) else None
        # To the writer a silent bar is a gap, so one that is to be kept is freed from the form and then put back.
        silent = {at for at in range(len(draft.parts)) if at not in chosen and not (given and given.bars[at].notes)}
        form = draft.form and draft.form.with_slots(
            Slot() if at in silent else replace(slot, links=tuple(k for k in slot.links if k.to not in silent))
            for at, slot in enumerate(draft.slots)
        )
        signs: dict[str, Any] = {} if given else {"key": draft.key, "time": draft.time}
        tunes = rondel.tune(n=count, form=form, fill=given, **signs)
        own = {"form": draft.form} if silent else {}
        written = [with_tune(draft, replace(one, tempo=draft.tempo)).but(**own) for one in tunes]
        return [one.but(title=draft.title or tune.title) for one, tune in zip(written, tunes)]
