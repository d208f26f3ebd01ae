"""Sort a text's rows into blocks of words, leaving out markup, rules and labels."""

import re
from dataclasses import dataclass, field

from rondel.formats.text.song_sheet import CHORD, SKIPPED, chords_in, directions, is_song_sheet
from rondel.formats.text.web_page import without_styling
from rondel.verse.poem import GAP

_SECTION = (
    r"(?:verse|(?:pre|post)?[- ]?chorus|refrain|bridge|intro|outro|hook|coda|stanza|part|canto|envoi|envoy|l'envoi"
    r"|interlude|instrumental|middle (?:8|eight)|(?:guitar )?solo(?=[:\])]| ?\d)|guitar solo)"
)
_WHICH = r"(?:first|second|third|fourth|fifth|sixth|final|last|closing|opening|\d(?:st|nd|rd|th)) "
_NUMBER = r"(?: ?#?\d+[a-c]?| [IVX]+| [A-D]| (?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve))"
_AGAIN = r"(?:,? ?[-(]? ?(?:[x×] ?\d|\d ?[x×]|twice|again|repeat(?:ed)?|reprise|(?:to|and) fade|as before)\)?)"
_NAMED = rf"(?:(?:repeat (?:the )?)?(?:{_WHICH}(?!part))?{_SECTION}{_NUMBER}?{_AGAIN}?|v\.? ?\d)"
_WHO = r"(?: \([^()]{1,24}\)| [-–] (?-i:[A-Z])\w+(?: (?:&|and) \w+)?)"
LABEL = re.compile(
    rf"\[((?!\d+\])[^\]]{{1,60}})\]:?|\(({_SECTION}[^)]{{0,12}}|{_NAMED})\)|({_NAMED}){_WHO}?[:.]?"
    rf"|[-–—=~*]+ ?({_NAMED}) ?[-–—=~*]+",
    re.IGNORECASE,
)
_INLINE_LABEL = re.compile(rf"(?:\[({_NAMED})\]:?|({_NAMED}):)\s+", re.IGNORECASE)
_NUMERAL = re.compile(r"[(\[]?(?:\d+|(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3}))[.)\]:]?")
_REPEAT = re.compile(
    r"(?<=[^\d\s])(?<!^repeat)(?:\s+(?:[x×] ?\d|\d[x×])"
    r"|\s*[(\[](?:(?:repeat )?(?:[x×] ?\d|\d ?[x×]|\d times)|repeat|twice|bis)[)\]])$",
    re.IGNORECASE,
)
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
    unlabelled = [_INLINE_LABEL.sub("", plain, count=1) for plain in plains]
    chorded = is_song_sheet(unlabelled)
    directed = directions(unlabelled if chorded else plains, chorded)
    for place, (row, plain, below) in enumerate(zip(rows, plains, [*rows[1:], ""])):
        if row == SKIPPED or place in directed or (chorded and chords_in(plain)):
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
                if chorded and chords_in(plain[label.end() :]):
                    continue
            blocks[-1].rows.append(Row(plain[label.end() :] if label else plain))
            blocks[-1].rows[-1].place = place
    return title, [block for block in blocks if block.rows or block.label]


def without_markup(row: str) -> str:
    """Without Markdown, footnote marks, and the [G] and "(x2)" of a lyric sheet."""
    if row.startswith(("```", "~~~")):
        return ""
    row = re.sub(r"^(?:>\s*)+|^#+\s*|\s#+$|\s*<br\s*/?>$|\s*\\$|^(?:&[a-z]+sp;)+", "", row.replace("\\_", "_"))
    row = without_styling(row)
    row = re.sub(r"\[([^\]]{1,200})\]\([^\s)]+\)", r"\1", row)
    if LABEL.fullmatch(row.strip()) and not re.fullmatch(rf"\[{CHORD}\]", row.strip()):
        return row.strip()
    row = re.sub(rf"\[{CHORD}\]", "", row).rstrip()
    row = re.sub(r"(?<=.)(?:\[\^?\d+\]|[⁰¹²³⁴-⁹†]+)", "", row)
    row = _REPEAT.sub("", row)
    row = re.sub(r"(?<![\w*])(\*{1,3}|_{1,2})(?=[^\s*_])(.{1,200}?)(?<=[^\s*_])\1(?![\w*])", r"\2", row)
    return row.strip()
