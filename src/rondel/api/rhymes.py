"""The verb that lists rhymes: `rhymes`."""

import re

from rondel.errors import require
from rondel.files import StrPath, printable
from rondel.languages import Lexicons, Line, Rhyming
from rondel.languages.choice import USUAL

MAX_TEXT = 300
WEIGHED = 300  # rhymes that are weighed for their meaning


def rhymes(
    word: str,
    *,
    stress: str | None = None,
    near: bool = False,
    meaning: str | None = None,
    model: StrPath | None = None,
    language: str | None = None,
    accent: str | None = None,
    pronunciations: StrPath | None = None,
) -> list[Rhyming]:
    """The perfect rhymes for a word, a name or the end of a phrase, the most useful first.

    `stress` keeps those with a pattern such as "010", where x is a syllable of either kind. With `near`, near rhymes
    follow. `meaning` puts first those that have most to do with it, and is the only option that needs a `model`.
    """
    require(max(len(word), len(meaning or "")) <= MAX_TEXT, f"a phrase may have at most {MAX_TEXT} characters")
    line = Line(word, Lexicons.asked(language, accent, pronunciations).of([word, meaning or ""]))
    require(bool(line.keys), f"there is no word to rhyme with in '{printable(word)}'")
    pattern = "".join(str(stress).lower().split()) if stress is not None else None
    known = pattern is None or re.fullmatch("[01x]{1,20}", pattern)
    require(bool(known), "--stress takes a digit a syllable, 1 where it is stressed, such as 010; x is either")
    found = line.language.find_rhymes(line, near)
    found = [one for one in found if not pattern or re.fullmatch(pattern.replace("x", "."), one.stress)]
    if not (meaning := " ".join(printable(meaning or "").split())) or not found:
        return found
    from rondel.models.profile import choose_profile, multilingual_profile
    from rondel.verse.suggestions import closeness

    share = WEIGHED // (1 + near)
    weighed = [one for kind in ("perfect", "near") for one in [one for one in found if one.kind == kind][:share]]
    profile = choose_profile(None, model) if line.lexicon.code == USUAL else multilingual_profile(model)
    close = closeness(profile.load(), meaning, [one.word for one in weighed], line.language)
    order = dict(zip(weighed, close))
    return sorted(found, key=lambda one: -order.get(one, -1e9))
