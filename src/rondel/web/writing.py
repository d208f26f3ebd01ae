"""Write what a draft lacks, or other candidates for one of its parts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from rondel.api import tune
from rondel.api.options import choose_seeds
from rondel.api.poem import words_request
from rondel.api.song import song
from rondel.errors import require
from rondel.files import StrPath
from rondel.form import Revision
from rondel.languages import Lexicons
from rondel.music.request import TuneRequest
from rondel.verse.poem import Said
from rondel.web.draft import Draft
from rondel.web.music import tune_of, with_score, with_tune
from rondel.web.verdicts import report_on, said_in, to_mend
from rondel.writers import OWN, Listener, load_writer

CANDIDATES = 4

# All that is unlocked; only what is missing or at fault; or a song's tune.
Scope = Literal["unlocked", "faults", "tune"]
# Takes news for the page, and raises once the page has stopped listening.
Tell = Callable[[dict[str, Any]], None]
# A draft as a writer left it, and which of its parts are new.
Version = tuple[Draft, frozenset[int]]


@dataclass(frozen=True)
class DraftWriter:
    """The model is chosen when the studio starts, and never by a request."""

    model: StrPath | None = None
    effort: str = "normal"

    def write(self, draft: Draft, scope: Scope, tell: Tell) -> Draft:
        unsung = draft.kind == "song" and (scope == "tune" or not draft.score)
        unlocked = frozenset(range(len(draft.parts))) - draft.locked if scope == "unlocked" else frozenset()
        revision = to_mend(draft) if draft.form and scope == "faults" else _only(draft, draft.unwritten | unlocked)
        if revision is None or revision.choices[0]:
            tell({"writing": sorted(revision.choices[0]) if revision else []})
            (draft,) = self._versions(draft, unlocked, revision, 1, tell)
        else:
            require(unsung, f"every {draft.domain.part} is locked, or is as it should be")
        if unsung:
            form = report_on(draft).form
            draft = with_score(draft, song(words=draft.poem(), form=form, key=draft.key, time=draft.time))
        return draft

    def candidates(self, draft: Draft, at: int, tell: Tell) -> list[str]:
        require(0 <= at < len(draft.parts), f"there is no {draft.domain.part} {at + 1}")
        count = CANDIDATES * (1 + (draft.kind == "tune"))
        chosen = draft.gaps | draft.copies(at)
        versions = self._versions(draft, chosen, _only(draft, chosen), count, tell)
        others = dict.fromkeys(one.parts[at] for one in versions if one.parts[at] != draft.parts[at])
        return list(others)[:CANDIDATES]

    def _versions(
        self, old: Draft, afresh: frozenset[int], revision: Revision | None, count: int, tell: Tell
    ) -> list[Draft]:
        """The draft keeps its form, if it has one. A part that is not rewritten stays exactly as it was typed."""
        seeds, draft, versions = choose_seeds(None, count, count, "versions"), _cleared(old, afresh), []
        write = self._tunes if draft.kind == "tune" else partial(self._poems, said_in(old))
        for version, changed in write(draft, revision, seeds, tell):
            kept = {at: text for at, text in enumerate(draft.parts) if at not in changed}
            parts = tuple(kept.get(at, text) for at, text in enumerate(version.parts))
            versions.append(version.but(parts=parts, form=draft.form or version.form))
        return versions

    def _poems(
        self, said: Sequence[Said], draft: Draft, revision: Revision | None, seeds: range, tell: Tell
    ) -> Iterator[Version]:
        """While some lines stay, each fact keeps the place where it was `said`."""
        request = words_request(
            Lexicons().of(), draft.title, model=self.model, voice=draft.voice, effort=self.effort, say=draft.facts
        )
        request = request.revising(draft.poem().lines, revision) if revision else request
        if any(request.kept):
            request = replace(request, spans=[[number - 1 for number in one.lines] for one in said])
        listener = Listener(lambda share: tell({"progress": share}), lambda stanzas: tell({"stanzas": stanzas}))
        for poem in load_writer("verse", OWN)(request, seeds, listener):
            yield draft.in_form(poem.form, tuple(poem.lines)), _changed(revision, request.draft, poem.lines)

    def _tunes(self, draft: Draft, revision: Revision | None, seeds: range, tell: Tell) -> Iterator[Version]:
        request = TuneRequest(key=draft.key, time=draft.time, upbeat=0)  # each part of a draft is a whole bar
        own = tune_of(draft) if revision and len(revision.choices[0]) < len(draft.parts) else None
        if revision:
            signs = {name: value for name, value in {"key": draft.key, "time": draft.time}.items() if value}
            request = request.revising(own, revision._replace(form=revision.form.with_traits({**signs})))
        for new in tune.write(request, seeds):
            version = with_tune(draft, replace(new, tempo=draft.tempo)).but(title=draft.title or new.title)
            yield version, _changed(revision, own.bars if own else (), new.bars)


def _cleared(draft: Draft, chosen: frozenset[int]) -> Draft:
    """Without the lines that are to be written afresh. The writer would mend them if it saw them."""
    gone = frozenset() if draft.kind == "tune" else chosen - draft.gaps
    return draft.but(parts=tuple("" if at in gone else text for at, text in enumerate(draft.parts)))


def _only(draft: Draft, chosen: frozenset[int]) -> Revision | None:
    """None for a draft whose form is still to be drawn."""
    return Revision(report_on(draft, without=chosen).form, (chosen,)) if draft.form else None


def _changed(revision: Revision | None, old: Sequence[object], new: Sequence[object]) -> frozenset[int]:
    """The parts that were to be written, and any more that the writer needed and was allowed."""
    if revision is None:
        return frozenset()
    return revision.choices[0] | {at for at in revision.choices[-1] if old[at : at + 1] != new[at : at + 1]}
