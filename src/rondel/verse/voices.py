"""The voices, and the model-written poems that teach three of them. They are in `data/anthology`."""

import re
from functools import cache
from pathlib import Path

from rondel.form import Form
from rondel.verse.poem import Poem

# The heading that each voice's poems stand under, in training and in writing.
VOICES = {
    "modern": "New Poems",
    "light": "Light Verse",
    "warm": "Verses for Occasions",
    "classic": "The Golden Treasury",
}
OCCASION = re.compile(
    r"\b(birthday|wedding|anniversary|engagement|retir(ement|ing)|graduat(ion|ing)|christening|housewarming|funeral"
    r"|farewell|congratulations|sympathy|condolences|in memory of|thank[ -]you|get well|good luck|new baby"
    r"|(mother|father)['’]?s['’]? day|valentine|christmas|hanukkah|diwali|eid|easter|thanksgiving|new year)s?\b",
    re.I,
)


def voice_for(topic: str, form: Form) -> str:
    """The voice of a poem that was asked for in none."""
    return "light" if form.name == "limerick" else "warm" if OCCASION.search(topic) else "modern"


@cache
def anthology(voice: str) -> list[Poem]:
    """The classic voice has none: it is learned from public-domain poems."""
    path = Path(__file__).parent / "data" / "anthology" / f"{voice}.txt"
    found = re.findall(r"^# (.+)\n([^#]+)", path.read_text(encoding="utf-8") if path.exists() else "", re.M)
    return [Poem([stanza.split("\n") for stanza in text.strip().split("\n\n")], title) for title, text in found]
