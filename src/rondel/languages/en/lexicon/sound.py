"""A pronunciation, in the ARPAbet phones of the CMU dictionary: each vowel ends in its stress digit."""

from typing import NamedTuple

Phones = tuple[str, ...]


class Pronunciation(NamedTuple):
    """`change` names the poet's licence that made this from a plain pronunciation, if any did."""

    phones: Phones
    change: str = ""

    @property
    def stress(self) -> str:
        """A digit a syllable: 1 for the main stress, 2 for a lesser one, 0 for none."""
        return "".join([phone[-1] for phone in self.phones if phone[-1] in "012"])


def is_vowel(phone: str) -> bool:
    return phone[-1] in "012"


def vowel_places(phones: Phones) -> list[int]:
    return [place for place, phone in enumerate(phones) if phone[-1] in "012"]
