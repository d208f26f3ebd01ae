"""The kinds of syllable that the writer tells apart, and where each may stand.

A word of one syllable is an "article", another "function" word, or a "content" word. A longer word has a "main" stress
("function-main" in a function word), "lesser" ones, and "weak" syllables. "lesser-beside" is next to the main stress,
and "weak-apart" is next to no stress.

Where vowels join across words, a word has a mark at each of its ends that is a vowel.
"""

from collections.abc import Sequence

JOINS, JOINS_ONCE = "+", "~"  # the second is for a vowel that joins the word before it or the next, but not both


def _marked(*kinds: str) -> frozenset[str]:
    return frozenset(first + kind + last for kind in kinds for first in ("", JOINS) for last in ("", JOINS, JOINS_ONCE))


# Where a kind of syllable may never stand. A word of one syllable may stand anywhere, at a price.
CLASHES = {*((kind, "0") for kind in _marked("main")), *((kind, "1") for kind in _marked("weak", "lesser-beside"))}
STRESSED = _marked("content", "main", "function-main", "lesser", "lesser-beside")


def fits(syllables: Sequence[str], beats: str) -> bool:
    """Whether a word with these kinds of syllable can open the pattern `beats`."""
    return len(syllables) <= len(beats) and CLASHES.isdisjoint(zip(syllables, beats))


def joined(syllables: Sequence[str], after_vowel: bool) -> tuple[Sequence[str], bool]:
    """Those of a word's syllables that need a place of their own, and whether the next word may then join it."""
    own = syllables[1:] if after_vowel and syllables[0].startswith(JOINS) else syllables
    return own, bool(syllables) and (
        syllables[-1].endswith(JOINS) or (bool(own) and syllables[-1].endswith(JOINS_ONCE))
    )
