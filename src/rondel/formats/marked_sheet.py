"""A poem marked up as a teacher would: its beats, feet, rhyme letters and faults. As SVG, or as pages of A4."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import accumulate, pairwise
from textwrap import wrap
from typing import Any, NamedTuple

from rondel.files import printable
from rondel.form import Finding, Report
from rondel.formats.svg_poem import beat_marks
from rondel.languages import Lexicon, Line
from rondel.languages.meter import Meter, parse_meter
from rondel.verse.analysis import in_words, scheme_of
from rondel.verse.poem import Poem

WIDTH, HEIGHT, MARGIN = 595, 842, 56  # in points, like all lengths here
LEFT, RIGHT = MARGIN + 22, WIDTH - MARGIN - 28  # of a line's words
SIZE, SMALL, SPACING = 15, 8.5, 0.35  # the last is added between words, as a share of the size
INK, FAINT, RED = "#1d1b18", "#6f6a62", "#b3261e"
LEGEND = "/ on the beat      ˘ off it      | between feet      Like letters rhyme."


class Sheet(NamedTuple):
    poem: Poem
    report: Report
    lexicon: Lexicon


class Text(NamedTuple):
    words: str
    x: float
    y: float
    size: float
    colour: str = INK
    align: str = "left"


class Band(NamedTuple):
    """Texts that stay on one page. Their `y` is from its top."""

    height: float
    texts: Sequence[Text] = ()


def to_svg(sheet: Sheet) -> bytes:
    bands = list(_bands(sheet))
    content, about = BytesIO(), {"Date": None, "Description": printable(f"{sheet.poem} {sheet.report}")}
    _save(_page(bands, sum(band.height for band in bands) + 2 * MARGIN), content, format="svg", metadata=about)
    return content.getvalue()


def to_pdf(sheet: Sheet) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages

    pages: list[list[Band]] = [[]]
    for band in _bands(sheet):
        if sum(one.height for one in pages[-1]) + band.height > HEIGHT - 2 * MARGIN:
            pages.append([])
        pages[-1].append(band)
    content = BytesIO()
    with _settings(), PdfPages(content, metadata={"Title": printable(sheet.poem.title), "CreationDate": None}) as book:
        for bands in pages:
            _save(_page(bands, HEIGHT), book, format="pdf")
    return content.getvalue()


def _settings() -> Any:
    from matplotlib import rc_context

    return rc_context({"svg.fonttype": "none", "svg.hashsalt": "rondel", "pdf.fonttype": 42, "text.usetex": False})


def _save(figure: Any, target: Any, **options: Any) -> None:
    with _settings(), warnings.catch_warnings(action="ignore"):  # of letters that the font lacks
        figure.savefig(target, facecolor="white", **options)


def _page(bands: Sequence[Band], height: float) -> Any:
    from matplotlib.figure import Figure

    figure, tops = Figure((WIDTH / 72, height / 72)), accumulate((band.height for band in bands), initial=MARGIN)
    texts = [text._replace(y=top + text.y) for band, top in zip(bands, tops) for text in band.texts]
    for words, x, y, size, colour, align in [*texts, Text(LEGEND, MARGIN, height - MARGIN / 2, SMALL, FAINT)]:
        style: dict[str, Any] = {"family": ["DejaVu Serif", "serif"], "size": size, "color": colour, "ha": align}
        figure.text(x / WIDTH, 1 - y / height, words, parse_math=False, **style)
    return figure


def _width(text: str) -> float:
    """At size 1."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(family="DejaVu Serif", size=1)
    with warnings.catch_warnings(action="ignore"):
        return float(text_to_path.get_text_width_height_descent(text, font, False)[0]) if text else 0.0


def _bands(sheet: Sheet) -> Iterator[Band]:
    poem, report, lexicon = sheet
    form, found = report.form, defaultdict(list)
    for finding in (one for one in report.findings if one.state != "holds"):
        found[finding.number].append(finding)
    for part in wrap(printable(poem.title), 44):
        yield Band(26, [Text(part, MARGIN, 18, 18)])
    told = form.about if form.about.endswith("verse") else in_words(form, form.name).removesuffix(" in free verse")
    count = len(report.faults)
    verdict = f"{count} fault{'s' * (count > 1)}." if count else "The form holds."
    for part in wrap(f"{printable(told[0].upper() + told[1:])}. {verdict}", 84):
        yield Band(15, [Text(part, MARGIN, 11, 10, FAINT)])
    yield Band(*_remarks(found[None], 0))
    texts = list(map(printable, poem.lines))
    widest = max(1, *(_layout(text)[1] for text in texts))
    size = min(SIZE, (RIGHT - LEFT) / widest)
    letters = "".join(scheme_of(form)) if form.edges and len(form) == len(texts) else " " * len(texts)
    opening = set(accumulate(map(len, poem.stanzas), initial=0))
    for at, text in enumerate(texts):
        traits = form.slots[at].traits if at < len(form) else {}
        faults = [one.rule for one in found[at + 1] if one.state == "fault"]
        meter = parse_meter(str(traits["meter"])) if "meter" in traits and "meter" not in faults else None
        line, base = Line(text, lexicon), 14 * (at in opening) + 33
        meter = meter and line.language.own_meter(meter)
        row = [
            Text(str(at + 1), LEFT - 12, base, SMALL, RED if faults else FAINT, "right"),
            Text(letters[at], LEFT + size * widest + 28, base, 11, RED if set(faults) - {"meter"} else INK, "right"),
            *_scanned(line, line.language.read_in(line, traits).by_word if line.keys else [], meter, base, size),
        ]
        height, remarks = _remarks(found[at + 1], base + 3)
        yield Band(height, [*row, *remarks])


def _remarks(findings: Sequence[Finding], top: float) -> tuple[float, list[Text]]:
    """Where they end, and their rows."""
    rows = [
        (row, RED if one.state == "fault" else FAINT)
        for one in findings
        for row in wrap(
            "Allowed: " * (one.state != "fault") + printable(one.message.removeprefix(f"line {one.number}: ")), 92
        )
    ]
    return top + 11 * len(rows), [Text(row, LEFT, top + 11 * n - 1, SMALL, ink) for n, (row, ink) in enumerate(rows, 1)]


def _layout(text: str) -> tuple[list[tuple[re.Match[str], float]], float]:
    """Each word with where it starts, and the line's width, at size 1."""
    words = list(re.finditer(r"\S+", text))
    starts = list(accumulate((_width(word[0]) + SPACING for word in words), initial=0.0))
    return list(zip(words, starts)), starts[-1]


def _scanned(line: Line, by_word: Sequence[str], meter: Meter | None, base: float, size: float) -> Iterator[Text]:
    placed, _ = _layout(line.text)
    yield from (Text(word[0], LEFT + size * start, base, size) for word, start in placed)
    marks = []
    for column, beat in beat_marks(line.text, by_word, line.language):
        word, start = next(one for one in reversed(placed) if one[0].start() <= column)
        whole, part = divmod(column - word.start(), 1)
        before, after = (_width(word[0][: int(whole) + more]) for more in (0, 1))
        marks.append((LEFT + size * (start + before + part * (after - before)), beat))
    for x, beat in marks:
        yield (
            Text("/", x, base - size - 1, 9, INK, "center")
            if beat == "1"
            else Text("˘", x, base - size + 6, 13, FAINT, "center")
        )
    for at, ((left, _), (right, _)) in enumerate(pairwise(marks), 1):
        if meter and _opens_foot(at, "".join(beat for _, beat in marks), meter):
            yield Text("|", (left + right) / 2, base - size - 1, 10, FAINT, "center")


def _opens_foot(at: int, beats: str, meter: Meter) -> bool:
    if meter.pattern or not meter.foot:
        return False
    if meter.foot in ("trochaic", "dactylic"):
        return beats[at] == "1" and "1" in beats[:at]
    even = meter.foot == "iambic" and len(beats.rstrip("0")) == 2 * meter.length  # an inverted foot is still two
    return "1" in beats[at:] and (at % 2 == 0 if even else beats[at - 1] == "1")
