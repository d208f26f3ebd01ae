"""The kinds of syllable in a language that counts beats, and where each may stand.

A word of one syllable is an "article", another "function" word, or a "content" word. A longer word has a "main" stress
("function-main" in a function word), "lesser" ones, and "weak" syllables. "lesser-beside" is next to the main stress,
and "weak-apart" is next to no stress.
"""

from collections.abc import Sequence

# Where a kind of syllable may never stand. A word of one syllable may stand anywhere, at a price.
CLASHES = {("main", "0"), ("weak", "1"), ("lesser-beside", "1")}
STRESSED = ("content", "main", "function-main", "lesser", "lesser-beside")


def fits(syllables: Sequence[str], beats: str) -> bool:
    """Whether a word with these kinds of syllable can open the pattern `beats`."""
    return len(syllables) <= len(beats) and CLASHES.isdisjoint(zip(syllables, beats))
