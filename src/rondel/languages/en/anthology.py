"""The model-written poems that teach three of the voices. The classic one is learned from public-domain poems."""

import re
from functools import cache

from rondel.languages.en.tables import DATA


@cache
def anthology(voice: str) -> list[tuple[str, list[list[str]]]]:
    """Each poem's title and stanzas."""
    path = DATA / "anthology" / f"{voice}.txt"
    found = re.findall(r"^# (.+)\n([^#]+)", path.read_text(encoding="utf-8") if path.exists() else "", re.M)
    return [(title, [stanza.split("\n") for stanza in text.strip().split("\n\n")]) for title, text in found]
