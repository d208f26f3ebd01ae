"""Engrave a tune as SVG, with Verovio."""

from collections.abc import Sequence
from importlib.resources import files
from threading import Lock

from rondel.display import picture
from rondel.form.palette import colours, form_colours
from rondel.formats.musicxml import to_musicxml
from rondel.music.analysis import analyze_tune
from rondel.music.tune import Tune

_lock = Lock()  # Verovio keeps some state for the whole process


def to_svg(tune: Tune, tints: Sequence[str | None] = (), width: int | None = None) -> str:
    """A titled page with the tune's own line breaks; or, given a `width` in pixels, the bare score made to fit that."""
    import verovio

    layout = {"breaks": "line", "pageWidth": 2300, "pageHeight": 60000, "adjustPageHeight": True, "scale": 45}
    layout |= {"footer": "none", "minLastJustification": 0.4, "xmlIdSeed": 1, "lyricWordSpace": 2.0}
    if width is not None:
        layout |= {
            "header": "none",
            "svgViewBox": True,
            "spacingSystem": 9,
            "pageMarginBottom": 90,
            "pageWidth": min(max(width * 11 // 4, 900), 2300),
        }
        layout |= {"breaks": "line" if width >= 620 else "auto", "pageMarginLeft": 5, "pageMarginRight": 5}
    with _lock:
        verovio.enableLog(verovio.LOG_OFF)
        toolkit = verovio.toolkit(False)
        toolkit.setResourcePath(str(files("verovio") / "data"))  # its default holds only in the thread that imported it
        toolkit.setOptions(layout)
        toolkit.loadData(to_musicxml(tune, tints))
        return str(toolkit.renderToSVG(1))


def by_prototype(tune: Tune) -> str:
    return to_svg(tune, colours(analyze_tune(tune).prototype_of))


@picture.register
def by_form(tune: Tune) -> str:
    return to_svg(tune, form_colours(tune.form) if tune.form and len(tune.form) == len(tune.bars) else ())
