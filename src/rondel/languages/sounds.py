"""The values in which any language says how its words sound."""

from typing import NamedTuple

Phones = tuple[str, ...]  # each vowel ends in its stress digit


class Word(NamedTuple):
    """`key` is what the lexicon looks up. `pause` says that punctuation follows, `hyphen` that a hyphen does."""

    key: str
    pause: bool = False
    hyphen: bool = False


class Pronunciation(NamedTuple):
    """`change` names the poet's licence that made this from a plain pronunciation, if any did."""

    phones: Phones
    change: str = ""

    @property
    def stress(self) -> str:
        """A digit a syllable: 1 for the main stress, 2 for a lesser one, 0 for none."""
        return "".join([phone[-1] for phone in self.phones if phone[-1] in "012"])


class Ending(NamedTuple):
    """`rimes` start at a stress, `finals` at the last vowel, and `joined` in the word before."""

    word: str
    rimes: tuple[str, ...]
    finals: tuple[str, ...]
    joined: tuple[str, ...]
    spelling: str
    weak: int  # syllables after the last stress
    usual: str  # its first rime in the language's usual accent, in which `finals` are too

    def perfect_with(self, other: "Ending") -> bool:
        alone = set(self.rimes) & set(other.rimes) if self.word != other.word else None
        return bool(alone or set(self.joined) & {*other.rimes, *other.joined} or set(other.joined) & set(self.rimes))


class Rhyming(NamedTuple):
    """A word that rhymes. `stress` has a digit a syllable, 1 where it is stressed, and `kind` is perfect or near."""

    word: str
    stress: str
    kind: str


class Sung(NamedTuple):
    """`beat` is the meter's. In a word of several, `accent` marks the main one, `goes_on` all but the last."""

    text: str
    beat: bool
    accent: bool = False
    goes_on: bool = False

    @property
    def lyric(self) -> str:
        return self.text.removesuffix("-") + "-" if self.goes_on else self.text


class Entry(NamedTuple):
    """One way in which the writer may say a word.

    `shape` is the kinds of its syllables. `rime` runs from its last stress on, after the consonant `onset`, and has
    `tail` weak syllables; it is empty where the word is not fit to rhyme on. `first` is its first sound, and `rarity`
    is in nats. A `variant` is not the usual pronunciation, and a `padded` one has a syllable that speakers drop.
    """

    shape: str
    rime: str
    onset: str
    first: str
    tail: int
    rarity: float
    elided: bool
    variant: bool
    padded: bool
    opens_with_vowel: bool


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
