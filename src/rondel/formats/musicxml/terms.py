"""MusicXML's names for a score's marks, clefs and chords."""

from xml.etree.ElementTree import Element, SubElement

from rondel.files import printable
from rondel.music.key import fifths_of, letter_name, letter_of
from rondel.music.symbols import KINDS, NO_CHORD, parse_chord

# Each mark by its name in ABC, with the element that holds it among a note's notations, and its own.
NOTATIONS = {
    "staccato": ("articulations", "staccato"), "wedge": ("articulations", "staccatissimo"),
    "accent": ("articulations", "accent"), "marcato": ("articulations", "strong-accent"),
    "tenuto": ("articulations", "tenuto"), "breath": ("articulations", "breath-mark"),
    "slide": ("articulations", "scoop"), "trill": ("ornaments", "trill-mark"), "turn": ("ornaments", "turn"),
    "invertedturn": ("ornaments", "inverted-turn"), "mordent": ("ornaments", "mordent"),
    "pralltriller": ("ornaments", "inverted-mordent"), "upbow": ("technical", "up-bow"),
    "downbow": ("technical", "down-bow"), "open": ("technical", "open-string"), "plus": ("technical", "stopped"),
    "fermata": ("", "fermata"), "arpeggio": ("", "arpeggiate"),
}  # fmt: skip
ALIKE = {
    "roll": "turn", ">": "accent", "emphasis": "accent", "lowermordent": "mordent", "uppermordent": "pralltriller",
    "invertedfermata": "fermata", "+": "plus", "crescendo(": "<(", "crescendo)": "<)", "diminuendo(": ">(",
    "diminuendo)": ">)", "tr": "trill",
}  # fmt: skip
DYNAMICS = ("pppp", "ppp", "pp", "p", "mp", "mf", "f", "ff", "fff", "ffff", "sf", "sfz", "fz", "fp")
WEDGES = {"<(": "crescendo", ">(": "diminuendo", "<)": "stop", ">)": "stop"}
FINGERS = tuple("012345")
CLEFS = {"treble": ("G", "2"), "bass": ("F", "4"), "alto": ("C", "3"), "tenor": ("C", "4")}
_SUFFIXES = {kind: suffix for suffix, (kind, _) in KINDS.items()} | {"dominant-seventh": "7"}


def holds_mark(name: str) -> bool:
    return ALIKE.get(name, name) in (*NOTATIONS, *DYNAMICS, *WEDGES, *FINGERS, "(", ")")


def add(parent: Element, tag: str, text: object = None, /, **attributes: str) -> Element:
    """An underscore in the name of an attribute stands for a hyphen."""
    child = SubElement(parent, tag, {name.replace("_", "-"): printable(value) for name, value in attributes.items()})
    child.text = None if text is None else printable(str(text))
    return child


def number(element: Element, path: str, otherwise: float = 0) -> float:
    try:
        value = float(element.findtext(path) or otherwise)
    except ValueError:
        return otherwise
    return value if abs(value) < 1e9 else otherwise


def add_harmony(measure: Element, symbol: str) -> Element:
    def pitch(tag: str, name: int) -> None:
        letter, alter = letter_of(name)
        add(part := add(harmony, tag), f"{tag}-step", letter)
        if alter:
            add(part, f"{tag}-alter", alter)

    harmony = add(measure, "harmony")
    if not (chord := parse_chord(symbol)):
        add(add(harmony, "root"), "root-step", "C", text="")
        add(harmony, "kind", "none", text=symbol)
        return harmony
    pitch("root", chord.root)
    add(harmony, "kind", KINDS[chord.kind][0], text=chord.suffix)
    if chord.bass is not None:
        pitch("bass", chord.bass)
    for change in chord.changes:
        degree = add(harmony, "degree", print_object="no")  # the kind's text has it
        for name, value in zip(("value", "alter", "type"), (change.degree, change.alter, change.how)):
            add(degree, f"degree-{name}", value)
    return harmony


def read_harmony(harmony: Element) -> str:
    """Empty for one that has no root, such as a Roman numeral."""

    def pitch(tag: str) -> str:
        step = (harmony.findtext(f"{tag}/{tag}-step") or "").strip()
        alter = min(max(round(number(harmony, f"{tag}/{tag}-alter")), -1), 1)
        return letter_name(fifths_of(step, alter)) if step in tuple("ABCDEFG") else ""

    if (kind := harmony.find("kind")) is not None and (
        (kind.text or "").strip() == "none" or kind.get("text") in (NO_CHORD, "NC")
    ):
        return NO_CHORD
    if not (root := pitch("root")):
        return ""
    name, text = ((kind.text or "").strip(), kind.get("text", "")) if kind is not None else ("major", "")
    suffix = _SUFFIXES.get(name, text if parse_chord(root + text) else "")
    for degree in harmony.findall("degree"):
        how, alter = (degree.findtext("degree-type") or "").strip(), round(number(degree, "degree-alter"))
        word = "no" if how == "subtract" else "" if alter else "add"
        suffix += f"{word}{'#' * (alter > 0) + 'b' * (alter < 0)}{number(degree, 'degree-value'):.0f}"
    suffix = f"({suffix})" if suffix.startswith(("#", "b")) else suffix
    meant, shown = parse_chord(root + suffix), parse_chord(root + text)
    if (
        meant
        and shown
        and (set(meant.names) < set(shown.names) or (meant.changes and {*shown.names} == {*meant.names}))
    ):
        suffix = text
    inversion = round(number(harmony, "inversion"))
    bass = pitch("bass") or (letter_name(meant.names[inversion]) if meant and 0 < inversion < len(meant.names) else "")
    return root + suffix.replace("sus4add7", "7sus4") + f"/{bass}" * bool(bass)
