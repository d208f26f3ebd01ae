"""From a page of text to a poem, and back."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from rondel.errors import RondelError, require
from rondel.files import MAX_PIECE, without_controls
from rondel.form import MAX_SLOTS
from rondel.formats.text.blocks import Block, Row, find_blocks, without_markup
from rondel.formats.text.headings import drop_signature, take_heading
from rondel.formats.text.numbering import without_numbers
from rondel.formats.text.publishers import without_publishers
from rondel.formats.text.song_sheet import without_times
from rondel.formats.text.turned import unturned
from rondel.formats.text.web_page import as_shown, without_styling
from rondel.verse.poem import GAP, MAX_LINE, Poem

_FRONT_MATTER = re.compile(r"\A\s*---\s*\n[\w-]+:.*\n(?:(?:[\w-]+:|[ -] ).*\n)*---")


def parse_poem(text: str, gaps: bool = False) -> Poem:
    """With `gaps`, a row of underscores is a line to be written, not a rule."""
    require(len(text) <= MAX_PIECE, f"a poem may have at most {MAX_PIECE:,} characters")
    shown, aside = as_shown(text)
    lengths = list(map(len, given := shown.splitlines()))
    # Poem has the exact limits. These leave room for blank rows and markup, and only spare a long wait for its refusal.
    require(len(given) <= 5 * MAX_SLOTS, f"a poem may have at most {MAX_SLOTS:,} lines")
    if (longest := max(lengths, default=0)) > 5 * MAX_LINE:
        raise RondelError(f"line {lengths.index(longest) + 1} is longer than {MAX_LINE:,} characters: is this prose?")
    page, turned = unturned(without_controls("\n".join(given)))
    rows = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), page).replace("\u200b", "").split("\n")
    title, blocks = find_blocks(without_numbers(without_publishers(without_times(rows))), gaps)
    title = take_heading(blocks, bool(title)) or title
    drop_signature(blocks)
    blocks = _single_spaced(_with_choruses(blocks))
    labels = tuple(block.label for block in blocks)
    places = tuple(row.place for block in blocks for row in block.rows)
    stanzas = [list(map(str, block.rows)) for block in blocks]
    poem = Poem(stanzas, title, labels if any(labels) else (), page=page, places=places)
    return replace(poem, set_aside=(*_set_aside(poem), *map(without_controls, aside)), turned=turned)


def _set_aside(poem: Poem) -> Iterator[str]:
    """The page's words that are in no line, label or title: whole rows, and the ends of some."""
    lines, named = dict(zip(poem.places, poem.lines)), {poem.title, *poem.labels}
    for place, row in enumerate(poem.page.split("\n")):
        row = " ".join(without_styling(row).split())
        if place not in lines:
            plain = re.sub(r"(?i)^title:\s*", "", without_markup(row).strip("[]():. "))
            yield from [row] * bool(re.search(r"[^\W_]", row) and not {plain, without_markup(row)} & named)
        elif (line := " ".join(lines[place].split())) != row:
            own = Counter(re.findall(r"[^\W_]+", line))
            extra = row.partition(line)[::2] if line in row else (Counter(re.findall(r"[^\W_]+", row)) - own).keys()
            yield from (
                part.strip() for part in extra if re.search(r"[^\W_]", part) and part.strip("[]: ") not in named
            )


def set_in_page(poem: Poem, draft: Poem) -> Poem:
    """The poem laid out as its draft was, with the poet's title, labels, indents and markup."""
    if not draft.page:
        return poem
    rows = draft.page.split("\n")
    for place, (old, new) in dict(reversed(list(zip(draft.places, zip(draft.lines, poem.lines))))).items():
        row = rows[place].replace("\\_", "_")
        filled = re.fullmatch("(.+?)".join(map(re.escape, GAP.split(old))), new)
        if new != old and old in row:
            rows[place] = row.replace(old, new, 1)
        elif new != old and filled and len(pieces := GAP.split(row)) == len(filled.groups()) + 1:
            rows[place] = "".join(piece + words for piece, words in zip(pieces, (*filled.groups(), "")))
        elif new != old:
            rows[place] = new
    spaced = [(["", line] if at == 0 else [line]) for stanza in poem.stanzas for at, line in enumerate(stanza)]
    end = max(draft.places) + 1
    rows[end:end] = [row for added in spaced[len(draft.lines) :] for row in added]
    return replace(poem, page="\n".join(rows).strip("\n"))


def _with_choruses(blocks: list[Block]) -> list[Block]:
    """A label with no lines under it stands for the last section of that name."""
    sections: dict[str, list[Row]] = {}
    for block in blocks:
        name = re.sub(r"^repeat\s+|\W*(?:x ?\d|\d ?x|repeat)\W*$", "", block.label.lower())
        block.rows = block.rows or list(sections.get(name, []))
        sections[name] = block.rows
    return [block for block in blocks if block.rows]


def _single_spaced(blocks: list[Block]) -> list[Block]:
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
