"""Lines that were too long for their page, and went on in the next row."""

import re
from itertools import pairwise

from rondel.formats.text.headings import answered

TURN = 2  # spaces by which the tail of a line is indented, at the least
NARROWEST = 45  # characters in a row of a page
FULL = 0.85  # the share of the widest row that a row would pass, if it had the first word of its tail


def unturned(page: str) -> tuple[str, tuple[str, ...]]:
    """The page with each such line on one row, and the tails. A tail is indented, and has no capital."""
    rows = page.expandtabs().split("\n")
    worded = [row.strip() for row in rows if row.strip()]
    lower = [at for at, row in enumerate(rows) if at and re.match(r" +\[?[a-z]", row)]
    if not lower or sum(row.lstrip("[")[:1].islower() for row in worded) > min(len(lower) + 1, len(worded) / 2):
        return page, ()
    if _closes_each_stanza(rows, lower):
        return page, ()
    widest, kept = max(map(len, worded)), page.split("\n")
    tails = [at for at in lower if _is_tail(rows, at, widest)]
    for at in reversed(tails):
        kept[at - 1 : at + 1] = [f"{kept[at - 1].rstrip()} {kept[at].strip().lstrip('[')}"]
    return "\n".join(kept), tuple(rows[at].strip().lstrip("[") for at in tails)


def _is_tail(rows: list[str], at: int, widest: int) -> bool:
    above, tail = rows[at - 1].strip(), rows[at].strip()
    deeper = rows[at].find(tail) - rows[at - 1].find(above)
    full = len(above) >= max(NARROWEST, 1.3 * len(tail)) and len(f"{above} {tail.split()[0]}") > FULL * widest
    beside = rows[max(at - 3, 0) : at - 1], rows[at + 1 : at + 3]
    return deeper >= TURN and full and not any(answered(above, others) for others in beside if others)


def _closes_each_stanza(rows: list[str], lower: list[int]) -> bool:
    """As the short line of sapphics does."""
    ends = [at for at, (row, below) in enumerate(zip(rows, [*rows[1:], ""])) if row.strip() and not below.strip()]
    gaps = {later - earlier for earlier, later in pairwise(lower)}
    return len(gaps) == 1 and ends[-len(lower) :] == lower and min(gaps) > 3
