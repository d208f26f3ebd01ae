"""The marks that the writer may use, with a nudge for each in nats. It opens no quotes or brackets."""

from collections.abc import Iterator

STOPS = (".", "!", "?")
LONG_SENTENCE = 3  # lines after which a sentence is pressed to end


def inner_marks(line: str) -> Iterator[tuple[str, float]]:
    """Lists and fragments are the cheapest way to fill a meter, so each mark in a line makes the next dearer."""
    used = sum(map(line.count, ",;:.!?"))
    for mark, nats in {",": -0.5, ";": -1.5, ":": -2.0, ".": -2.0, "!": -2.5, "?": -2.0}.items():
        yield mark, nats - 2.0 * used


def line_marks(closes_poem: bool, closes_stanza: bool, refrain: bool, running: int) -> list[tuple[str, float]]:
    """A refrain should be whole in itself, as it will stand among other lines."""
    stops = [(".", 0.0), ("!", -1.0), ("?", -0.5)]
    if closes_poem:
        return stops
    onward = -4.0 * closes_stanza - 1.5 * max(running + 1 - LONG_SENTENCE, 0)
    pauses = [(",", 0.0), (";", -0.3), (":", -1.0), ("—", -1.0), ("", -3.0 * refrain)]
    return stops + [(mark, nats + onward) for mark, nats in pauses]
