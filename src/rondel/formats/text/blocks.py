"""Sort a text's rows into blocks of words, leaving out markup, rules and labels."""

import re
from dataclasses import dataclass, field

from rondel.verse.poem import GAP

_SECTION = r"(?:verse|chorus|refrain|bridge|pre-?chorus|intro|outro|hook|coda|stanza|part|canto|envoi|envoy|l'envoi)"
_NAMED = rf"(?:repeat )?{_SECTION}(?: \d+| [IVX]+)?(?: ?\(?x\d\)?)?"
LABEL = re.compile(
    rf"\[((?!\d+\])[^\]]{{1,60}})\]:?|\(({_SECTION}[^)]{{0,12}}|{_NAMED})\)|({_NAMED})[:.]?", re.IGNORECASE
)
_INLINE_LABEL = re.compile(rf"(?:\[({_NAMED})\]:?|({_NAMED}):)\s+", re.IGNORECASE)
_NUMERAL = re.compile(r"[(\[]?(?:\d+|(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3}))[.)\]:]?")
_CHORD = r"[A-G][#b♯♭]?(?:maj|min|m|dim|aug|sus|add)?\d{0,2}(?:sus\d)?(?:/[A-G][#b♯♭]?)?"
_CHORD_ROW = re.compile(rf"{_CHORD}(?:\s+{_CHORD})*")
_NOTICE = re.compile(
    r"©|\(c\) \d|copyright (?:©|\(c\)|\d)|all rights reserved|source:|<?https?://|www\.", re.IGNORECASE
)


class Row(str):
    """A row's words, and its place in the text."""

    place: int


@dataclass
class Block:
    """Rows with no break among them. `space` counts the breaks above."""

    space: int = 0
    label: str = ""
    rows: list[Row] = field(default_factory=list)


def find_blocks(rows: list[str], gaps: bool) -> tuple[str, list[Block]]:
    """The title, if one is marked as such, and the blocks."""
    title = ""
    blocks = [Block()]
    plains = list(map(without_markup, rows))
    chorded = any(len(set(plain.split())) > 1 and _CHORD_ROW.fullmatch(plain) for plain in plains)  # a song sheet
    for place, (row, plain, below) in enumerate(zip(rows, plains, [*rows[1:], ""])):
        if chorded and _CHORD_ROW.fullmatch(plain):
            continue
        at_top = len(blocks) == 1 and not blocks[0].rows
        heading = row.startswith("#") or (at_top and plain and re.fullmatch(r"={3,}|-{3,}", below))
        numeral = _NUMERAL.fullmatch(plain) and (plain != "I" or "II" in plains)
        worded = re.search(r"[^\W_]", plain) or (gaps and GAP.search(plain))
        if at_top and not title and (named := re.match(r"title:\s*(.+)", plain, re.IGNORECASE)):
            title = named[1]
        elif not numeral and (label := LABEL.fullmatch(plain)):
            blocks.append(Block(2, next(filter(None, label.groups())).strip()))
        elif heading and at_top:
            title = title or plain
        elif heading or numeral or not worded or _NOTICE.match(plain):
            if blocks[-1].rows:
                blocks.append(Block())
            blocks[-1].space += 1
        else:
            if label := _INLINE_LABEL.match(plain):
                blocks.append(Block(2, label[1] or label[2]))
            blocks[-1].rows.append(Row(plain[label.end() :] if label else plain))
            blocks[-1].rows[-1].place = place
    return title, [block for block in blocks if block.rows or block.label]


def without_markup(row: str) -> str:
    """Without Markdown, footnote marks, and the [G] and "(x2)" of a lyric sheet."""
    if row.startswith(("```", "~~~")):
        return ""
    row = re.sub(r"^(?:>\s*)+|^#+\s*|\s#+$|\s*<br\s*/?>$|\s*\\$|^(?:&[a-z]+sp;)+", "", row.replace("\\_", "_"))
    row = re.sub(r"\[([^\]]{1,200})\]\([^\s)]+\)", r"\1", row)
    row = row if LABEL.fullmatch(row.strip()) else re.sub(rf"\[{_CHORD}\]", "", row).rstrip()
    row = re.sub(r"(?<=.)(?:\[\^?\d+\]|[⁰¹²³⁴-⁹†]+| [(\[](?:[xX×] ?\d|\d ?[xX×])[)\]]$)", "", row)
    row = re.sub(r"(?<![\w*])(\*{1,3}|_{1,2})(?=[^\s*_])(.{1,200}?)(?<=[^\s*_])\1(?![\w*])", r"\2", row)
    return row.strip()
