"""What web sites and Project Gutenberg put around a poem and inside it."""

import re
from collections.abc import Sequence

from rondel.formats.text.song_sheet import SKIPPED

_START = re.compile(r"\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG|\*END\*.*SMALL PRINT", re.IGNORECASE)
_END = re.compile(r"(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE)
_PREFACE = re.compile(r"\[?(?:Produced by |E-?text prepared by |Transcriber['’]?s? notes?)", re.IGNORECASE)
_INTRUDER = re.compile(
    r"""you\ might\ also\ like|get\ tickets\ as\ low\ as\ .*|\d*\.?\d*k?embed|advertisement|submit\ corrections
    |\d+\ contributors?|translations|(?:add\ to|remove\ from)\ playlist|(?:edit|print|report|share)\ (?:these\ )?lyrics
    |thanks\ to\ .*\ for\ (?:adding|correcting)\ these\ lyrics\.?|.*\blyrics\ (?:©|(?:licensed|provided|powered)\ by).*
    |(?:songwriters|writer\(s\)):\ .*
    |\[(?:illustration|footnote|sidenote|pg|page|picture)\b[^\]]*\]|\{\d+\}|page\ \d+(?:\ of\ \d+)?""",
    re.IGNORECASE | re.VERBOSE,
)
_SITE_TITLE = re.compile(r"(?:\d+ Contributors?(?:Translations\S*)?)?[\"“]?(.+?)[\"”]? (?:Lyrics|LYRICS|lyrics|Chords)")
_STUCK = re.compile(r"^You might also like(?=[A-Z\[(])|(?:You might also like)?[\d.]{0,8}K?(?<=\S)Embed$|\[Pg \d+\]")


def without_publishers(rows: Sequence[str]) -> list[str]:
    first = next((at + 1 for at, row in enumerate(rows) if _START.match(row)), 0)
    last = next((at for at, row in enumerate(rows) if at >= first and _END.match(row)), len(rows))
    kept, prefacing = [""] * first, False
    for row, below in zip(rows[first:last], [*rows[first + 1 :], ""]):
        prefacing = bool(row) and (prefacing or bool(first and _PREFACE.match(row)))
        advert = re.fullmatch("See .* Live", row) and below.startswith("Get tickets")
        if prefacing or advert or _INTRUDER.fullmatch(row):
            kept.append(SKIPPED)
        else:
            kept.append(_STUCK.sub(lambda found: "." * found[0].startswith("."), row))
    worded = [at for at, row in enumerate(kept) if row.strip(SKIPPED)]
    if len(worded) > 2 and (title := _SITE_TITLE.fullmatch(kept[worded[0]])) and _is_heading(kept[worded[0]]):
        kept[worded[0]] = f"Title: {title[1]}"
    if len(worded) > 2 and re.fullmatch(r"(THE END|The End|FINIS|Finis)\.?", kept[worded[-1]]):
        kept[worded[-1]] = kept[worded[-1]] * bool(kept[worded[-1] - 1])  # only one that stands apart
    return kept + [""] * (len(rows) - last)


def _is_heading(row: str) -> bool:
    """Not a line of verse that ends on "lyrics"."""
    return not row.endswith("lyrics") or bool(re.search(r"[\"”] lyrics$", row))
