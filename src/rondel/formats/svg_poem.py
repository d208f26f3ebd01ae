"""Draw an analysis as SVG: lines coloured by prototype, a mark over each syllable, and an arc for each link."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from rondel.files import printable
from rondel.form.drawing import FAINT, INK, PAPER, Svg
from rondel.form.palette import colours
from rondel.languages import Language, language_of
from rondel.languages.syllables import JOINS
from rondel.verse.analysis import Analysis

DASHES = {"identical": "none", "same-end-word": "10 3", "rhyme": "none", "near-rhyme": "2 4"}
ADVANCE, ROW, STANZA_GAP, MARGIN = 9.6, 40, 20, 28


def to_svg(analysis: Analysis) -> str:
    lines = [printable(line) for line in analysis.poem.lines]
    stanza_of = [number for number, stanza in enumerate(analysis.stanzas) for _ in stanza]
    heights = [104 + ROW * at + STANZA_GAP * stanza for at, stanza in enumerate(stanza_of)]
    left = MARGIN + 30
    right = left + ADVANCE * max(map(len, lines)) + 14
    links = [(at, link) for at, slot in enumerate(analysis.form.slots) for link in slot.links]
    used = [name for name in DASHES if any(name in link.must for _, link in links)]
    width, height = max(right + 130, 640), heights[-1] + 76
    size = {"width": f"{width:g}", "height": height, "role": "img", "viewBox": f"0 0 {width:g} {height}"}
    svg = Svg(**size, font_family="Georgia, serif", fill=INK)
    svg.add("title", analysis.summary)
    svg.add("rect", width="100%", height="100%", fill=PAPER)
    svg.add("text", analysis.poem.title, x=MARGIN, y=36, font_size=20)
    svg.add("text", analysis.summary, x=MARGIN, y=60, font_size=14, fill=FAINT)
    tints = colours(analysis.prototype_of)
    for at, (line, y, letter) in enumerate(zip(lines, heights, "".join(analysis.schemes))):
        tint = tints[at] or INK
        if tints[at]:
            band = right - left + 8
            svg.add("rect", x=left - 8, y=y - 26, width=band, height=ROW - 5, rx=5, fill=tint, fill_opacity=0.1)
        decoration = "underline" if tints[at] and analysis.prototype_of[at] == at else "none"
        svg.add("text", letter, x=MARGIN, y=y, font_size=16, fill=tint, text_decoration=decoration)
        svg.add("text", line, x=left, y=y, font_size=16, fill=tint, textLength=ADVANCE * len(line),
                style="white-space: pre", font_family="DejaVu Sans Mono, Menlo, Consolas, monospace")  # fmt: skip
        for column, beat in beat_marks(line, analysis.word_stress[at], language_of(analysis.language)):
            x, top = left + ADVANCE * column, y - 22
            if beat == "1":
                svg.add("path", d=f"M{x - 2:.1f} {top + 6}l4 -7", fill="none", stroke=INK, stroke_width=1.6)
            else:
                svg.add("path", d=f"M{x - 3:.1f} {top + 2}q3 6 6 0", fill="none", stroke=FAINT, stroke_width=1)

    def arc(path: str, relation: str, tint: str) -> None:
        svg.add("path", d=path, fill="none", stroke=tint, stroke_dasharray=DASHES[relation],
                stroke_width=4 if relation == "identical" else 1.6)  # fmt: skip

    for at, link in links:
        top, bottom = heights[int(link.to)] - 8, heights[at] - 8
        bulge = right + min(16 + (bottom - top) * 0.35, 150)
        curve = f"M{right:.1f} {top}C{bulge:.1f} {top} {bulge:.1f} {bottom} {right:.1f} {bottom}"
        arc(curve, link.must[0], tints[at] or INK)
    for number, relation in enumerate(used):
        x = MARGIN + 140 * number
        arc(f"M{x} {height - 42}h26", relation, FAINT)
        svg.add("text", relation.replace("-", " "), x=x + 32, y=height - 38, font_size=12, fill=FAINT)
    svg.add("text", "A slash marks a beat. An underlined letter marks its group's prototype.", x=MARGIN, y=height - 16,
            font_size=12, fill=FAINT)  # fmt: skip
    return f"{svg}\n"


def beat_marks(line: str, word_stress: Sequence[str], language: Language) -> Iterator[tuple[float, str]]:
    """Each syllable's column and beat: over its vowel where the letters show it, and otherwise spread evenly."""
    words = iter(word_stress)
    for chunk in re.finditer(r"(?:'[Tt] )?[^\s—–]+", line):
        beats = "".join(islice(words, len(own := language.split_words(chunk[0]))))
        vowels = list(re.finditer(r"(?i)[aeiouyàáâäèéêëíïîóôöùúü]+", chunk[0]))
        if own and len(vowels) > len(beats) and language.diction.kinds(own[0].key, "0")[0].startswith(JOINS):
            del vowels[0]  # it is counted with the word before
        if len(vowels) > len(beats):
            vowels = [v for v in vowels if not re.match(r"(?i)e[sd]?\b", chunk[0][v.start() :])] or vowels
        for place, beat in enumerate(beats):
            even = (place + 0.5) * len(chunk[0].rstrip(",;:.!?")) / len(beats)
            yield chunk.start() + (sum(vowels[place].span()) / 2 if len(vowels) == len(beats) else even), beat
