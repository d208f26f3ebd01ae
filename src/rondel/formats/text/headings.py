"""Tell an unmarked title, author or dedication from the verse. In doubt, a row is verse."""

import re
from collections.abc import Sequence
from contextlib import suppress
from statistics import median

from rondel.errors import RondelError
from rondel.formats.text.blocks import Block
from rondel.languages import Line, language_of
from rondel.languages.choice import USUAL, detect
from rondel.languages.en.words import FUNCTION_WORDS
from rondel.verse.poem import GAP

_CREDIT = re.compile(r"(?:(?:written |words |a poem )?by:?\s|author:|poet:|[-–—―~]+)\s*(.+)", re.IGNORECASE)
_DEDICATION = re.compile(r"\(?(?:for|to|after|in memory of|dedicated to)(?: [^\s,;]+){1,4}", re.IGNORECASE)
_PARTICLES = {"de", "del", "por", "la", "le", "van", "von", "der", "du", "of", "and", "the", "c", "ca", "from"}


def take_heading(blocks: list[Block], titled: bool) -> str:
    """Remove what stands above the verse, and return the title if that is among it."""
    title = ""
    for _ in range(4):
        rows = [row for block in blocks for row in block.rows]
        if len(rows) < 3 or not blocks[0].rows or blocks[0].label or GAP.search(rows[0]):
            break
        first, body = rows[0], rows[1:]
        alone = len(blocks[0].rows) == 1 and any(len(block.rows) > 1 for block in blocks)
        credited = _CREDIT.fullmatch(first)
        if (titled and alone and (_DEDICATION.fullmatch(first) or (credited and len(_words(first)) <= 6))) or (
            (credited or (titled and not answered(first, body))) and _is_name(first, body)
        ):
            pass
        elif not titled and _is_title(blocks, body):
            title, titled = str(first), True
        else:
            break
        del blocks[0].rows[0]
        if not blocks[0].rows:
            del blocks[0]
    return title


def drop_signature(blocks: list[Block]) -> None:
    for _ in range(2):
        rows = [row for block in blocks for row in block.rows]
        if len(rows) < 3 or not blocks[-1].rows or rows[-1] in rows[:-1] or answered(rows[-1], rows[-2::-1]):
            return
        last, body = blocks[-1], rows[:-1]
        apart = len(last.rows) <= 2 < len(body) and not last.label and all(_is_name(row, body) for row in last.rows)
        if not (apart or (_CREDIT.fullmatch(rows[-1]) and _is_name(rows[-1], body))):
            return
        del last.rows[-1]
        if not last.rows:
            del blocks[-1]


def _words(row: str) -> list[str]:
    return re.findall(r"[^\W\d_]+(?:['’][^\W\d_]+)*", row)


def _capitalised(row: str) -> bool:
    return all(word[0].isupper() or word.lower() in FUNCTION_WORDS | _PARTICLES for word in _words(row))


def _case_tells(body: Sequence[str]) -> bool:
    """Whether capitals mean anything here: not in a poem that has them everywhere or nowhere."""
    return sum(map(_capitalised, body)) < len(body) / 2 and not all(map(str.islower, body))


def answered(row: str, body: Sequence[str]) -> bool:
    """Whether one of the next rows rhymes with this one, which is then verse."""
    with suppress(RondelError):  # a language that cannot be heard is refused later, unless the user names another
        language = language_of(detect(text[:200] for text in body[:20]) or USUAL)
        own, *others = (language.ending(Line(text[-100:], language.standard_lexicon())) for text in (row, *body[:2]))
        return any(own.perfect_with(other) for other in others)
    return False


def _is_name(row: str, body: Sequence[str]) -> bool:
    """Whether the row is an author's name or a date, by the standard of the poem's own rows."""
    credit = _CREDIT.fullmatch(row)
    words = _words(credit[1] if credit else row)
    if len(words) > (8 if credit else 6) or row.endswith((",", ";", "!", "?")) or GAP.search(row):
        return False
    if words and all(word.lower() in FUNCTION_WORDS for word in words):
        return False
    named = all(word[0].isupper() or word in _PARTICLES for word in words)
    if _case_tells(body):
        initials = credit and re.match(r"[a-z]\.", credit[1])
        return bool(initials) or (named and (bool(credit) or len(words) != 1 or not row.endswith(".") or "Anon" in row))
    return (named or row.islower()) and len(row) < (0.85 if credit else 0.6) * median(map(len, body))


def _is_title(blocks: list[Block], body: Sequence[str]) -> bool:
    top, *rest = blocks
    first = top.rows[0]
    open_ended = not first.endswith((",", ";", ":", "—", "-"))
    unpunctuated = open_ended and not first.rstrip("\"'”’").endswith((".", "!", "?"))
    lengths = [len(row) for row in body if not GAP.search(row)] or [0]
    short = len(first) < 0.7 * median(lengths)
    capitals = _capitalised(first) and _case_tells(body)
    sizes = [len(block.rows) for block in rest]
    if len(top.rows) == 1:
        set_apart = max(sizes) > 1 or rest[0].space > min(block.space for block in rest)
        plain = unpunctuated or short or (1 not in sizes and not first.endswith("."))
        return open_ended and (capitals or (short and unpunctuated and first not in body) or (set_apart and plain))
    if open_ended and _CREDIT.fullmatch(top.rows[1]) and _is_name(top.rows[1], body[1:]):
        return True
    if unpunctuated and sizes.count(len(top.rows) - 1) >= 2 and len(top.rows) not in sizes:  # a row too many
        return True
    if answered(first, body) or (sizes.count(len(top.rows)) > len(sizes) / 2 and not (capitals and short)):
        return False
    if len(top.rows) == 2 and rest and open_ended:
        return _is_name(top.rows[1], body[1:]) or bool(_DEDICATION.fullmatch(top.rows[1]) and capitals)
    runs_on = (top.rows[1][0].islower() and not first.islower()) or FUNCTION_WORDS.issuperset(_words(first.lower()))
    if first.isupper() and capitals and len(first) > 1:
        return unpunctuated
    if runs_on or first in body or not unpunctuated:
        return False
    return (capitals and (short or len(_words(first)) > 3)) or len(first) < 0.62 * min(lengths)
