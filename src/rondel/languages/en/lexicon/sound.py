"""English is written in the ARPAbet phones of the CMU dictionary."""

from rondel.languages import Phones


def is_vowel(phone: str) -> bool:
    return phone[-1] in "012"


def vowel_places(phones: Phones) -> list[int]:
    return [place for place, phone in enumerate(phones) if phone[-1] in "012"]
