"""Line and verse numbers."""

import re
from collections import Counter

from rondel.formats.text.blocks import LABEL, without_markup

AT_START = r"^[(\[]?(?:\d{1,3}:(?=[1-9]\d*\s+[A-Z]))?(\d{1,5})(?:[.:)\]|]\s*|\s+|$|(?=[A-Z][a-z' ]))"
AT_END = r"(?:(?<=\s)|(?<=[a-z]{2})|(?<=[^\d\s][,.;:!?—'’\"”)]))[(\[]?(\d{1,5})[)\]]?$"


def without_numbers(rows: list[str]) -> list[str]:
    """Drop numbers at either end of the rows, where they keep step with the rows and so count them."""
    rows = list(rows)
    for pattern in (AT_START, AT_END):
        found = {at: hit for at, row in enumerate(rows) if (hit := re.search(pattern, row[:2000]))}
        # Not "Verse 1", and not "2 little ducks" unless there are too many such rows for a counting rhyme.
        found = {
            at: hit
            for at, hit in found.items()
            if not LABEL.fullmatch(without_markup(rows[at]))
            and (len(found) > 10 or not re.match(r"\d+ [a-z]", rows[at]))
        }
        worded = [at for at, row in enumerate(rows) if re.search(r"[^\W\d]", row)]
        counting: set[int] = set()
        for order in (dict(zip(worded, range(len(rows)))), dict(enumerate(range(len(rows))))):
            offsets = {at: int(hit[1]) - order[at] for at, hit in found.items() if at in order}
            for offset, times in Counter(offsets.values()).most_common(1):
                alone = next(at for at in offsets if offsets[at] == offset)
                if times > 1 or (int(found[alone][1]) in (4, 5, 10) and -2 <= offset <= 1 and _set_apart(found[alone])):
                    counting |= {at for at in offsets if offsets[at] == offset}
        opening = [at for at in found if at == 0 or not rows[at - 1]]
        if len(found) > 0.8 * len(worded) > 1:
            counting = set(found)
        elif len(opening) > 1 and [int(found[at][1]) for at in opening] == list(range(1, len(opening) + 1)):
            counting |= set(opening)  # the verses of a hymn
        for at in counting:
            rows[at] = (rows[at][: found[at].start()] + rows[at][found[at].end() :]).strip()
    return rows


def _set_apart(hit: re.Match[str]) -> bool:
    """Whether a number stands outside the sentence beside it."""
    before, after = hit.string[: hit.start()], hit.string[hit.end() :]
    return bool(re.search(r"\s\s$|\t$|[,.;:!?]\s$|\S$", before) or after[:1].isupper() or not hit[0].strip().isdigit())
