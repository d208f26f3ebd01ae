"""Draw a form as SVG: a row for each slot, coloured by prototype, and an arc for each link."""

from xml.etree.ElementTree import Element, SubElement, tostring

from rondel.display import picture
from rondel.files import printable
from rondel.form.model import Form, describe
from rondel.form.palette import form_colours

ROW, GAP, TOP, SPINE, ADVANCE = 22, 12, 46, 110, 7
INK, FAINT, PAPER = "#33302b", "#8a857c", "#fffefb"


class Svg:
    """An attribute is named as a keyword, with `_` for `-`. A float is written to one decimal place."""

    def __init__(self, **attributes: object) -> None:
        self._root = Element("svg", self._named({"xmlns": "http://www.w3.org/2000/svg"} | attributes))

    def add(self, tag: str, text: str = "", **attributes: object) -> None:
        SubElement(self._root, tag, self._named(attributes)).text = printable(text)

    def __str__(self) -> str:
        return tostring(self._root, encoding="unicode")

    @staticmethod
    def _named(attributes: dict[str, object]) -> dict[str, str]:
        return {k.replace("_", "-"): f"{v:.1f}" if isinstance(v, float) else str(v) for k, v in attributes.items()}


@picture.register
def to_svg(form: Form) -> str:
    places = [(number, group) for number, group in enumerate(form.groups) for _ in group.slots]
    heights = [TOP + ROW * at + GAP * number for at, (number, _) in enumerate(places)]
    heading = ": ".join(filter(None, (form.name, form.about))) or f"A form for {form.domain}"
    rows = [f"[{group.label}] " * (bool(group.label) and slot is group.slots[0]) + describe(slot)
            for slot, (_, group) in zip(form.slots, places)]  # fmt: skip
    width = max(SPINE + 56 + ADVANCE * max(map(len, rows)), 24 + (ADVANCE + 1) * len(heading))
    svg = Svg(role="img", font_family="sans-serif", font_size=13, fill=INK, width=width, height=heights[-1] + ROW)
    svg.add("rect", width="100%", height="100%", fill=PAPER)
    svg.add("text", heading, x=12, y=20, font_weight="bold")
    for at, (slot, row, y, tint) in enumerate(zip(form.slots, rows, heights, form_colours(form))):
        for link in (link for link in slot.links if isinstance(link.to, int)):
            top = heights[int(link.to)]
            bulge = SPINE - min(14 + (y - top) // 3, 130)
            path, dashes = f"M{SPINE} {top}C{bulge} {top} {bulge} {y} {SPINE} {y}", "none" if link.must else "2 4"
            svg.add("path", d=path, fill="none", stroke=tint or FAINT, stroke_width=1.6, stroke_dasharray=dashes)
        svg.add("circle", cx=SPINE, cy=y, r=4, fill=tint or FAINT)
        svg.add("text", str(at + 1), x=SPINE + 12, y=y + 4, fill=tint or FAINT, font_weight="bold")
        svg.add("text", row, x=SPINE + 44, y=y + 4)
    return str(svg)
