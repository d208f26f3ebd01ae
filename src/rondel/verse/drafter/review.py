"""Judge a drafter's lines: what to tell it, and what Rondel would have to write itself."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rondel.form import Form, check
from rondel.form.model import cut
from rondel.languages import Line
from rondel.verse.domain import verse_domain
from rondel.verse.facts import Fact, lines_needed
from rondel.verse.poem import GAP
from rondel.verse.request import PoemRequest
from rondel.verse.writer.plan import LinePlan

BLANK = "___"
SHORTEST, LONGEST = 0.5, 1.7  # times a line's syllables, beyond which a row is no draft of it
KEPT = 0.4  # the least share of a poet's line that its mended form must say
SPARE_ROWS = 12  # at most, before the poem


class Review(NamedTuple):
    """`request` is for Rondel's own writer, to mend the draft."""

    request: PoemRequest
    problems: list[str]

    @property
    def work(self) -> tuple[int, int, int]:
        """The lines left to write, those of them that have no draft, and the problems."""
        left = self.request.rewrite[0]
        return len(left), len(left - self.request.mended.keys()), len(self.problems)


def review(rows: Sequence[str], request: PoemRequest, plans: Sequence[LinePlan]) -> Review:
    """Of the run of rows that leaves least to do, as a reply may have a title or remarks around its poem."""
    starts = range(min(max(len(rows) - len(plans), 0), SPARE_ROWS) + 1)
    return min((_review(rows[at : at + len(plans)], request, plans) for at in starts), key=lambda one: one.work)


def _review(rows: Sequence[str], request: PoemRequest, plans: Sequence[LinePlan]) -> Review:
    assert request.form
    lexicon, form = request.lexicon, _exact(request.form, plans)
    problems = [f"there are {len(rows)} lines, and there must be {len(plans)}"] * (len(rows) < len(plans))
    texts = []
    for at, (plan, row) in enumerate(zip(plans, [*rows, *[""] * len(plans)])):
        problem = None if plan.kept else _unusable(Line(row, lexicon), plan, request, request.mended.get(at))
        problems += [f"line {at + 1}: {problem}"] * bool(problem and row)
        texts.append(
            plan.draft or request.mended.get(at, BLANK) if problem or plan.kept else _spliced(row, plan, request)
        )
    own = {at for at, (plan, text) in enumerate(zip(plans, texts)) if text == plan.draft}
    lines = [Line(text, lexicon) for text in texts]
    written = [None if GAP.search(line.text) else line for line in lines]
    found = check(cut(written, form.shape), form, verse_domain(lexicon), strict=True).faults
    faults = [fault for fault in found if fault.number is None or fault.number - 1 not in own]
    problems += [fault.message for fault in faults]
    problems += [f"do not use the word '{key}'" for line in lines for key in request.avoided.intersection(line.keys)]
    faulty = {fault.number - 1 for fault in faults if fault.number}

    facts = [Fact(text, lexicon) for text in request.facts]
    said = [fact.lines_in(lines) for fact in facts]
    lost = [fact for fact, numbers in zip(facts, said) if not numbers]
    missing = [word for word in request.include if all(Line(word, lexicon).keys[0] not in one.keys for one in lines)]
    problems += [f"this fact is not said: {fact.text}" for fact in lost] + [f"use the word '{one}'" for one in missing]
    if tuple(key for line in lines for key in line.keys) in {tuple(poem.keys(lexicon)) for poem in request.unlike}:
        problems.append("write a different poem")
        faulty.add(max(set(range(len(plans))) - own))

    # Room is made for what is lacking, first in the lines that say no fact and must be rewritten anyway.
    room = sum(lines_needed(lost, min(len(plan.meter.patterns()[0]) for plan in plans), at_ease=True)) or bool(missing)
    busy = {number - 1 for numbers in said for number in numbers}
    free = [at for at, plan in enumerate(plans) if plan.free and at not in request.mended]
    for at in sorted(free, key=lambda at: (texts[at] != BLANK, at in busy, at not in faulty, -at))[:room]:
        texts[at] = BLANK
    return Review(replace(request, form=form).with_draft(texts, own, faulty), problems)


def _exact(form: Form, plans: Sequence[LinePlan]) -> Form:
    """A drafter is held to the meters and the scheme that Rondel would write in, though a poet might vary them."""
    slots = []
    for slot, plan in zip(form.slots, plans):
        traits = {name: value for name, value in slot.traits.items() if name != "any_meter"}
        slots.append(replace(slot, traits=traits if plan.kept else traits | {"meter": str(plan.meter)}))
    return replace(form.with_slots(slots), variants=())


def _spliced(row: str, plan: LinePlan, request: PoemRequest) -> str:
    """The poet's line as they typed it, with the row's words in its gaps; empty if the row has not their words."""
    if plan.draft is None:
        return row
    pieces = GAP.split(plan.draft)
    kept = (r"\W+".join(re.findall(r"[^\W_]+", piece)) for piece in pieces)
    found = re.fullmatch(r"\W*" + r"\W*\b(\w.*?)\b\W*".join(kept) + r"\W*", row, re.I)
    return "".join(piece + words for piece, words in zip(pieces, (*found.groups(), ""))) if found else ""


def _unusable(line: Line, plan: LinePlan, request: PoemRequest, was: str | None) -> str | None:
    language, length = request.language, len(plan.meter.patterns()[0])
    if not SHORTEST * length <= (syllables := language.spoken_syllables(line)) <= LONGEST * length:
        return f"it has {syllables} syllables, and should have {length}"
    if was and Fact(was, request.lexicon).share([line]) < KEPT:
        return f"it must keep the words and the meaning of: {was}"
    if plan.draft and not _spliced(line.text, plan, request):
        return f"it must keep these words, and fill only the gaps: {plan.draft}"
    if language.diction.is_known(line.keys):
        return "it is from another poem"
    given = Line(" ".join([request.topic, *request.say, *request.include, *request.draft]), request.lexicon).keys
    if any(language.diction.barred(key) and key not in given for key in line.keys):
        return "it has an offensive word"
    return None
