"""Find the verse in a text as people type it: among titles, names, numbers, labels and Markdown."""

import re
from collections import Counter
from dataclasses import dataclass, field
from statistics import median

from rondel.verse.poem import Poem
from rondel.verse.words import FUNCTION_WORDS

GAP = re.compile(r"_{3,}")

_SECTION = r"(?:verse|chorus|refrain|bridge|pre-?chorus|intro|outro|hook|coda|stanza|part|canto|envoi|envoy|l'envoi)"
_LABEL = re.compile(
    rf"\[([^\]]{{1,60}})\]:?|\(({_SECTION}[^)]{{0,12}})\)|({_SECTION}(?: \d+| [IVX]+)?(?: ?x\d)?)[:.]?",
    re.IGNORECASE,
)
_NUMERAL = re.compile(r"[(\[]?(?:\d+|(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3}))[.)\]:]?")
_CREDIT = re.compile(r"(?:(?:written |words |a poem )?by:?|author:|poet:|[-–—―~]+)\s*(.+)", re.IGNORECASE)
_PARTICLES = {"de", "la", "le", "van", "von", "der", "du", "of", "and", "the", "c", "ca"}


@dataclass
class _Block:
    """Rows with no break among them. `space` counts the breaks above."""

    space: int = 0
    label: str = ""
    rows: list[str] = field(default_factory=list)


def parse_poem(text: str, gaps: bool = False) -> Poem:
    """With `gaps`, a row of underscores is a line to be written, not a rule."""
    text = re.sub(r"\A\s*---\s*\n(?:[\w-]+:.*\n)+---", "", text)  # front matter
    title, blocks = _blocks(_without_numbers(text.splitlines()), gaps)
    title = _take_heading(blocks, bool(title)) or title
    _drop_signature(blocks)
    blocks = _single_spaced(_with_choruses(blocks))
    labels = tuple(block.label for block in blocks)
    return Poem([block.rows for block in blocks], title, labels if any(labels) else ())


def _without_numbers(rows: list[str]) -> list[str]:
    """Drop numbers at either end of the rows, where they keep step with the rows and so count them."""
    rows = [row.strip().replace("\u200b", "") for row in rows]
    for pattern in (r"^[(\[]?(\d{1,5})(?:[.:)\]|]\s*|\s+|$)", r"(?<=\s)[(\[]?(\d{1,5})[)\]]?$"):
        found = {at: hit for at, row in enumerate(rows) if (hit := re.search(pattern, row[:2000]))}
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
    return bool(re.search(r"\s\s$|\t$|[,.;:!?]\s$", before) or after[:1].isupper() or not hit[0].strip().isdigit())


def _blocks(rows: list[str], gaps: bool) -> tuple[str, list[_Block]]:
    """The title, if one is marked as such, and the blocks."""
    title = ""
    blocks = [_Block()]
    counted = "II" in map(_without_markup, rows)  # or else "I" is a word
    for row, below in zip(rows, [*rows[1:], ""]):
        plain = _without_markup(row)
        at_top = len(blocks) == 1 and not blocks[0].rows
        heading = row.startswith("#") or (at_top and re.fullmatch(r"={3,}|-{3,}", below) and plain)
        label = _LABEL.fullmatch(plain)
        numeral = _NUMERAL.fullmatch(plain) and (plain != "I" or counted)
        if at_top and not title and (named := re.match(r"title:\s*(.+)", plain, re.IGNORECASE)):
            title = named[1]
        elif heading and at_top and not label:
            title = title or plain
        elif label and not numeral:
            blocks.append(_Block(2, next(filter(None, label.groups())).strip()))
        elif heading or numeral or not (re.search(r"[^\W_]", plain) or (gaps and GAP.search(plain))):
            if blocks[-1].rows:
                blocks.append(_Block())
            blocks[-1].space += 1
        else:
            blocks[-1].rows.append(plain)
    return title, [block for block in blocks if block.rows or block.label]


def _without_markup(row: str) -> str:
    if row.startswith(("```", "~~~")):
        return ""
    row = re.sub(r"^(?:>\s*)+|^#+\s*|\s#+$|\s*<br\s*/?>$|\s*\\$|^(?:&[a-z]+sp;)+", "", row)
    row = re.sub(r"(?<![\w*])(\*{1,3}|_{1,2})(?=[^\s*_])(.{1,200}?)(?<=[^\s*_])\1(?![\w*])", r"\2", row)
    return row.strip()


def _words(row: str) -> list[str]:
    return re.findall(r"[^\W\d_]+(?:['’][^\W\d_]+)*", row)


def _capitalised(row: str) -> bool:
    return all(word[0].isupper() or word.lower() in FUNCTION_WORDS | _PARTICLES for word in _words(row))


def _is_name(row: str, body: list[str]) -> bool:
    """Whether the row is an author's name or a date, by the standard of the poem's own rows."""
    credit = _CREDIT.fullmatch(row)
    words = _words(credit[1] if credit else row)
    if len(words) > 6 or row.endswith((",", ";", "!", "?")) or GAP.search(row):
        return False
    named = all(word[0].isupper() or word in _PARTICLES for word in words)
    if _case_tells(body):
        return named and (
            bool(credit) or len(words) != 1 or words[0].lower().startswith("anon") or not row.endswith(".")
        )
    return (named or row.islower()) and len(row) < (0.85 if credit else 0.6) * median(map(len, body))


def _case_tells(body: list[str]) -> bool:
    """Whether capitals mean anything here: not in a poem that has them everywhere or nowhere."""
    return sum(map(_capitalised, body)) < len(body) / 2 and not all(map(str.islower, body))


def _take_heading(blocks: list[_Block], titled: bool) -> str:
    """Remove an unmarked title, and an author's name, from the top."""
    title = ""
    for _ in range(3):
        rows = [row for block in blocks for row in block.rows]
        if len(rows) < 3 or not blocks[0].rows or blocks[0].label or GAP.search(rows[0]):
            break
        first, body = rows[0], rows[1:]
        if (titled or _CREDIT.fullmatch(first)) and _is_name(first, body):
            pass
        elif not titled and _is_title(blocks, body):
            title, titled = first, True
        else:
            break
        del blocks[0].rows[0]
        if not blocks[0].rows:
            del blocks[0]
    return title


def _is_title(blocks: list[_Block], body: list[str]) -> bool:
    top, *rest = blocks
    first = top.rows[0]
    open_ended = not first.endswith((",", ";", ":", "—", "-"))
    unpunctuated = open_ended and not first.rstrip("\"'”’").endswith((".", "!", "?"))
    lengths = [len(row) for row in body if not GAP.search(row)] or [0]
    short = len(first) < 0.7 * median(lengths)
    capitals = _capitalised(first) and _case_tells(body)
    if all(word.lower() in FUNCTION_WORDS for word in _words(first)) and len(top.rows) > 1:
        return False
    if first in body:  # a poem named for its first line, or one that opens with its refrain
        return (len(top.rows) == 1 and any(len(block.rows) > 1 for block in rest)) or (capitals and unpunctuated)
    if len(top.rows) == 1:
        set_apart = any(len(block.rows) > 1 for block in rest) or rest[0].space > min(b.space for b in rest)
        return open_ended and (capitals or (short and unpunctuated) or (set_apart and (unpunctuated or short)))
    if (
        _is_name(top.rows[1], body[1:])
        and open_ended
        and (_CREDIT.fullmatch(top.rows[1]) or (len(top.rows) == 2 and rest))
    ):
        return True
    sizes = [len(block.rows) for block in rest]
    extra_row = sizes.count(len(top.rows) - 1) >= 2 and len(top.rows) not in sizes
    return unpunctuated and (
        (capitals and (len(first) < median(lengths) or first.isupper() or len(_words(first)) > 2))
        or extra_row
        or len(first) < 0.62 * min(lengths)
    )


def _drop_signature(blocks: list[_Block]) -> None:
    for _ in range(2):
        rows = [row for block in blocks for row in block.rows]
        if len(rows) < 3 or not blocks[-1].rows or rows[-1] in rows[:-1]:
            return
        apart = len(blocks[-1].rows) <= 2 < len(rows) - 1 and all(_is_name(row, rows[:-1]) for row in blocks[-1].rows)
        if not ((apart and not blocks[-1].label) or (_CREDIT.fullmatch(rows[-1]) and _is_name(rows[-1], rows[:-1]))):
            return
        del blocks[-1].rows[-1]
        if not blocks[-1].rows:
            del blocks[-1]


def _with_choruses(blocks: list[_Block]) -> list[_Block]:
    """A label with no lines under it stands for the last section of that name."""
    sections: dict[str, list[str]] = {}
    for block in blocks:
        name = re.sub(r"^repeat\s+|\W*(?:x ?\d|\d ?x|repeat)\W*$", "", block.label.lower())
        block.rows = block.rows or list(sections.get(name, []))
        sections[name] = block.rows
    return [block for block in blocks if block.rows]


def _single_spaced(blocks: list[_Block]) -> list[_Block]:
    """Where a blank follows every line, only a wider space ends a stanza."""
    if len(blocks) < 2 or any(len(block.rows) > 1 for block in blocks):
        return blocks
    usual = min(block.space for block in blocks[1:])
    joined = blocks[:1]
    for block in blocks[1:]:
        if block.space > usual or block.label:
            joined.append(block)
        else:
            joined[-1].rows += block.rows
    return joined
