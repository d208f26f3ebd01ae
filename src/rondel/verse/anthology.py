"""The voices, and the model-written poems that teach three of them. They are in `data/anthology`."""

import re
from functools import cache

from rondel.verse.poem import Poem
from rondel.verse.tables import DATA

# The heading that each voice's poems stand under, in training and in writing.
VOICES = {
    "modern": "New Poems",
    "light": "Light Verse",
    "warm": "Verses for Occasions",
    "classic": "The Golden Treasury",
}


@cache
def anthology(voice: str) -> list[Poem]:
    """The classic voice has none: it is learned from public-domain poems."""
    path = DATA / "anthology" / f"{voice}.txt"
    found = re.findall(r"^# (.+)\n([^#]+)", path.read_text(encoding="utf-8") if path.exists() else "", re.M)
    return [Poem([stanza.split("\n") for stanza in text.strip().split("\n\n")], title) for title, text in found]
