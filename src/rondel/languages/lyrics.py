"""Cut a line's text into the pieces that stand under the notes."""

from collections.abc import Callable
from itertools import pairwise


def cut_text(text: str, starts: list[int], fold: Callable[[str], str]) -> list[str]:
    """The text cut before those of its folded letters, with all its punctuation."""
    places = [at for at, character in enumerate(text) for letter in fold(character) if letter.isalpha()]
    cuts = [places[start] if start < len(places) else len(text) for start in starts[1:]]
    for number, at in enumerate(cuts):  # an opening mark goes with its word
        opening = len(text[:at]) - len(text[:at].rstrip("\"'‘’“„‚([{«»¡¿"))
        if opening and not text[: at - opening][-1:].isalpha() and (text[at - 1] != "’" or text[at - 2].isspace()):
            cuts[number] -= opening
    return [" ".join(text[start:end].split()) for start, end in pairwise([0, *cuts, len(text)])]
