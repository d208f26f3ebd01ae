"""Find the tunes in a text of ABC, and the rows of each."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rondel.errors import require

MAX_ROWS = 2_000_000

FIELD = re.compile(r"([A-Za-z]):(?!(?<=[A-Ga-gxzXZ]:)[|:])(.*)")
_SHARED = re.compile(r"[MLCOR]:|I:(?:abc-|propagate|score|staves|MIDI)")
_COMMENT = re.compile(r"(\\.)|%.*")
_TYPESET_BLOCK = re.compile(r"(?m)^%%begin\w+(?:(?!^%%begin|^X:)[\s\S])*?^%%end\w+")
_DIRECTIVE = re.compile(
    r"(?m)^(?:%%(?=propagate-accidentals|score|staves|MIDI (?:program|channel)|text |center )|%(?=abc-\d))"
)
# <b> and <a> could be notes between two broken rhythms, so they are tags only with an attribute or where they close.
_TAGS = "html|head|body|pre|br|p|div|span|code|font|tt|t[dr]|table|hr|h[1-6]|i|em|strong|blockquote|!doctype"
_TAG = re.compile(
    rf"(?i)</[a-z]\w{{0,12}}>|<(?:{_TAGS})(?:\s[^<>\n]{{0,300}})?/?>|<[a-z]+\s+\w+=(?:\"|(?<=href=))[^<>\n]{{0,300}}>"
)


def split_tunes(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each tune's number, and its rows after the settings that the file's header gives to all."""
    require(max(map(text.count, "\r\n")) <= MAX_ROWS, f"an ABC file may have at most {MAX_ROWS:,} lines")
    given = _TYPESET_BLOCK.sub("%", _DIRECTIVE.sub("I:", text)).splitlines()
    given = [part for row in given for part in _without_html(row)]
    rows = _continued(_COMMENT.sub(r"\1", row).strip() for row in given if not row.lstrip().startswith("%"))
    starts = list(_starts(rows))
    header = {found[0]: row for row in rows[: starts[0]] if (found := _SHARED.match(row))}
    for count, (start, end) in enumerate(zip(starts, [*starts[1:], len(rows)]), 1):
        numbered = rows[start : start + 1] and rows[start].startswith("X:")
        own = {row[:2] for row in rows[start:end]} & {"C:", "O:", "R:"}
        shared = [row for name, row in header.items() if name not in own]
        yield rows[start][2:].strip() if numbered else str(count), shared + rows[start:end]


def _without_html(row: str) -> list[str]:
    """A row of a web page, as it was shown. In a field such as a title, a tag may be the writer's own words."""
    if "<" not in row and "&" not in row:
        return [row]
    rows = re.split(r"(?i)<br\s*/?>(?!\s*$)", re.sub(r"(?i)<br\s*/?>\s*$", "", row))
    rows = [one if FIELD.match(one) else _TAG.sub("", one) for one in rows]
    rows = [one if FIELD.match(one) else re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), one) for one in rows]
    return [one for one in rows if one.strip()]


def _continued(rows: Iterable[str]) -> list[str]:
    """Each field on one row: `+:` goes on with the one before, as does a `w:` after one that ends in a backslash."""
    joined: list[list[str]] = []
    for row in rows:
        last = joined[-1] if joined else [""]
        if row.startswith("+:") or (row[:2] == last[0][:2] == "w:" and last[-1].endswith("\\")):
            last[-1:] = [last[-1].removesuffix("\\"), row[2:].strip()] if FIELD.match(last[0]) else last[-1:]
        else:
            joined.append([row])
    return list(map(" ".join, joined))


def _starts(rows: Sequence[str]) -> list[int]:
    """A tune starts at `X:`, or at a header that has none: after a blank row, or with a title, a time and a key."""
    starts = [at for at, row in enumerate(rows) if row.startswith("X:")]
    numbered, sounded = bool(starts), False
    for heads, run in groupby(range(len(rows)), lambda at: bool(FIELD.match(rows[at])) and rows[at][0] not in "wW"):
        places = list(run)
        fields, apart = {rows[at][0] for at in places if heads}, places[0] and not rows[places[0] - 1]
        needed = ("TK" if apart else "X") if numbered else "K" if apart else "TMK"
        if sounded and "X" not in fields and fields.issuperset(needed) and (numbered or fields & {"T", "M"}):
            starts.append(places[0])
        sounded = "X" not in fields and (sounded or any("|" in rows[at] for at in places if not heads))
    opening = rows[: min(starts, default=len(rows))]
    unnumbered = not numbered or (any(row.startswith("K:") for row in opening) and any("|" in row for row in opening))
    return sorted(starts + [0] * unnumbered)
