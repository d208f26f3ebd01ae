"""All that the page shows of a draft."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

from rondel.errors import RondelError
from rondel.form import Finding
from rondel.form.palette import PALETTE, colours, families
from rondel.formats.engraving import to_fit
from rondel.formats.svg_poem import beat_marks
from rondel.music.symbols import chord_pitches
from rondel.music.time import QUARTER
from rondel.music.tune import Tune
from rondel.verse.analysis import scheme_of
from rondel.web.draft import Draft
from rondel.web.exports import formats_of
from rondel.web.music import score_of, song_of, tune_of, unreadable
from rondel.web.verdicts import report_on, said_in, to_mend


def view_of(draft: Draft, width: int) -> dict[str, Any]:
    """`width` is the room for a score, in pixels."""
    report, domain = report_on(draft) if draft.form else None, draft.domain
    findings, judged = (report.findings, draft.but(form=report.form)) if report is not None else ((), draft)
    broken = {(one.number, one.link) for one in findings if one.state == "fault"}
    lost = [f"Not said: {said.fact}" for said in said_in(draft) if not (said.lines or draft.gaps)]
    return {
        "kind": draft.kind,
        "title": draft.title,
        "brief": draft.brief,
        "about": (draft.form.about or draft.form.name.replace("-", " ")) if draft.form else "",
        "part": domain.part,
        "group": domain.group,
        "relations": sorted(domain.relations, key=lambda name: -domain.relations[name].weight),
        "parts": _parts(judged, findings),
        "links": [
            {"at": at, "to": k.to, "must": k.must, "mustNot": k.must_not, "broken": (at + 1, k) in broken}
            for at, slot in enumerate(judged.slots)
            for k in slot.links
        ],
        "remarks": [one.reason for one in findings if one.number is None] + lost,
        "mend": len(to_mend(draft).choices[0]) if draft.form else 0,
        "chords": draft.chords,
        "formats": formats_of(draft),
        "music": _music(draft, width),
    }


def _parts(draft: Draft, findings: Sequence[Finding]) -> list[dict[str, Any]]:
    if not (form := draft.form):
        return []
    domain, gaps, kin = draft.domain, draft.gaps, families(form)
    tints = colours(kin)
    names = [str(first + 1) * bool(tint) for first, tint in zip(kin, tints)]
    names = names if draft.kind == "tune" else list("".join(scheme_of(form)))
    opens = dict(zip(accumulate(form.shape, initial=0), (group.label for group in form.groups)))
    said: list[list[dict[str, Any]]] = [[] for _ in draft.parts]
    for at in unreadable(draft):
        reason = f"does not make a whole bar of {draft.time} in ABC, where a letter is an eighth"
        said[at].append({"state": "fault", "message": reason, "with": None, "own": True})
    for one in findings:
        if one.number and one.reason:
            remark, to = {"state": one.state, "message": one.reason}, one.link and one.link.to
            said[one.number - 1].append(remark | {"with": to, "own": True})
            if isinstance(to, int):
                said[to].append(remark | {"with": one.number - 1, "own": False})

    def marks(at: int) -> list[tuple[float, str]]:
        if draft.kind == "tune" or at in gaps:
            return []
        line = domain.parse(draft.parts[at])
        return list(beat_marks(line.text, line.language.read_in(line, form.slots[at].traits).by_word, line.language))

    return [
        {
            "text": text,
            "locked": at in draft.locked,
            "gap": at in gaps,
            "letter": names[at],
            "tint": PALETTE.index(tint) if tint else None,
            "opens": opens.get(at),
            "traits": form.slots[at].traits,
            "marks": marks(at),
            "remarks": said[at],
        }
        for at, (text, tint) in enumerate(zip(draft.parts, tints))
    ]


def _music(draft: Draft, width: int) -> dict[str, Any] | None:
    """`parts` has the bar or line that each measure of the score belongs to."""
    if draft.kind == "tune" and (tune := tune_of(draft)):
        numbers = accumulate((span.bar for span in tune.spans), initial=0)
        parts = [min(at, len(draft.parts) - 1) for at, _ in zip(numbers, tune.spans)]
        return _playable(tune, width) | {"parts": parts}
    if draft.kind != "song" or not draft.score:
        return None
    if draft.gaps:
        bare = replace(score_of(draft), lyrics=())
        return _playable(bare, width) | {"parts": [None] * len(bare.spans)}
    try:
        song = song_of(draft)
    except RondelError as error:
        return {"problem": str(error)}
    starts = [song.tune.notes[at].start for at in song.cuts]
    parts = [max(bisect_right(starts, span.start) - 1, 0) for span in song.tune.spans]
    return _playable(song.tune, width) | {"parts": parts}


def _playable(tune: Tune, width: int) -> dict[str, Any]:
    """Times are in seconds."""
    tick, end = 60 / tune.speed / QUARTER, tune.notes[-1].end
    starts = [span.start for span in tune.spans]
    struck = sorted(
        {*(at for at, _ in tune.chords), *(at for at in starts if tune.chords and tune.chords[0][0] <= at < end)}
    )
    changes = [at for at, _ in tune.chords]
    return {
        "score": to_fit(tune, width),
        "about": f"{tune.key}, {tune.time}",
        "tempo": tune.speed,
        "measures": [start * tick for start in starts],
        "notes": [(note.pitch, note.start * tick, note.length * tick) for note in tune.notes],
        "chords": [
            (chord_pitches(tune.chords[bisect_right(changes, at) - 1][1]), at * tick, (stop - at) * tick)
            for at, stop in pairwise([*struck, end])
            if stop > at
        ],
    }
