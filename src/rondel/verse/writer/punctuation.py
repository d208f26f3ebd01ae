"""The marks that the writer may use, each with its cost in nats. It opens no quotes or brackets."""

from rondel.verse.taste import Taste

STOPS = (".", "!", "?")
LONG_SENTENCE = 3  # lines


def inner_marks(line: str, allowed: str, taste: Taste) -> dict[str, float]:
    costs = {
        ",": taste.inner_comma, ";": taste.inner_semicolon, ":": taste.inner_colon,
        ".": taste.inner_full_stop, "!": taste.inner_exclamation, "?": taste.inner_question,
    }  # fmt: skip
    further = taste.further_mark * sum(map(line.count, costs))
    return {mark: cost + further for mark, cost in costs.items() if mark in allowed}


def line_marks(
    closes_poem: bool, closes_stanza: bool, refrain: bool, running: int, allowed: str, taste: Taste
) -> dict[str, float]:
    """`running` counts the lines since a sentence ended."""
    stops = {".": 0.0, "!": taste.end_exclamation, "?": taste.end_question}
    stops = {mark: cost for mark, cost in stops.items() if mark in allowed}
    if closes_poem:
        return stops
    onward = taste.stanza_runs_on * closes_stanza + taste.long_sentence * max(running + 1 - LONG_SENTENCE, 0)
    pauses = {",": 0.0, ";": taste.end_semicolon, ":": taste.end_colon, "—": taste.end_dash}
    pauses[""] = taste.refrain_runs_on * refrain
    return stops | {mark: cost + onward for mark, cost in pauses.items() if mark in allowed}
