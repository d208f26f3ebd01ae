"""What a drafter is told, and the lines of verse in what it says."""

import re
from collections.abc import Sequence

from rondel.files import without_controls
from rondel.form.model import describe_link
from rondel.form.scheme import letters
from rondel.languages.choice import USUAL
from rondel.verse.inside import INNER_RELATIONS, INNER_TRAITS
from rondel.verse.poem import GAP
from rondel.verse.request import PoemRequest
from rondel.verse.writer.plan import LinePlan

LONGEST_ROW = 200  # characters
_THOUGHTS = re.compile(r"(?s)<think>.*?(</think>|\Z)")
_LEAD = re.compile(r"(?i)^[\s>*_-]*((line )?\d+[.:)]\s+)?")
_TAIL = re.compile(r"(\s*[(\[]([A-Z]|\d+( syllables)?)[)\]])?[\s*\\/]*$")
# A title, a code fence, or a remark that introduces the poem. Others are told from it by the judge.
_NOT_VERSE = re.compile(r"(?i)\s*(#|```|title:|.*\b(poem|version|draft|revision|sonnet|limerick)\b.*:\s*$)")


def task(request: PoemRequest, plans: Sequence[LinePlan]) -> str:
    rows = [f"Write a poem of exactly {len(plans)} lines" + (f" about: {request.title}" if request.title else ".")]
    rows += [f"Write it in {request.language.NAME}."] * (request.lexicon.code != USUAL)
    if request.facts:
        rows += ["Say each of these facts once, truly, in this order:", *(f"- {fact}" for fact in request.facts)]
    rows += [
        "Use plain, natural word order, and no word that is there only for the rhyme. Suit the tone to the occasion, "
        "and end on the point. Invent no death, illness or relative.",
        *([f"The voice is {request.voice}."] if request.voice else []),
        *([f"Use these words: {', '.join(request.include)}."] if request.include else []),
        *([f"Do not use these words: {', '.join(request.avoid)}."] if request.avoid else []),
        f"The rhyme scheme is {letters(plan.rhyme_class for plan in plans)}, with perfect rhymes. The lines:",
    ]
    for at, plan in enumerate(plans):
        asked = [f"{str(plan.meter).replace('-', ' ')}, {len(plan.meter.patterns(plan.ending)[0])} syllables"]
        asked += [f"ending on the last word of line {plan.word_class + 1}"] * (plan.word_class < at)
        asked += [f"rhyming with line {plan.rhyme_class + 1}"] * (plan.rhyme_class < plan.word_class)
        asked += [f"{name.replace('_', ' ')}: {plan.traits[name]}" for name in INNER_TRAITS if plan.traits.get(name)]
        asked += [describe_link(link) for link in plan.links if not INNER_RELATIONS.keys().isdisjoint(link.must)]
        if plan.copy_of is not None:
            asked = [f"the same as line {plan.copy_of + 1}"]
        elif plan.draft:
            asked = [f"keep as it is: {plan.draft}"] if plan.kept else [*asked, f"fill the gaps in: {plan.draft}"]
        elif at in request.mended:
            asked += [f"change as little as you can in: {request.mended[at]}"]
        rows.append(f"{at + 1}. {'; '.join(asked)}")
    return "\n".join([*rows, "Answer with the lines of the poem and nothing else."])


def corrections(problems: Sequence[str], count: int) -> str:
    rows = ["A judge of verse found these faults:", *(f"- {problem}" for problem in problems)]
    return "\n".join([*rows, f"Mend them, and change nothing else. Answer with all {count} lines and nothing else."])


def rows_of(reply: str) -> list[str]:
    """Those that may be lines of the poem, with no numbers, markup or rhyme letters."""
    rows = without_controls(_THOUGHTS.sub("", reply)).splitlines()
    verse = (row for row in rows if len(row) <= LONGEST_ROW and not _NOT_VERSE.match(row) and not GAP.search(row))
    bare = (_TAIL.sub("", _LEAD.sub("", row)).replace("*", "") for row in verse)
    return [row for row in bare if any(map(str.isalpha, row))]
