"""Tell English verse, however old or odd its spelling, from verse in another language."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from rondel.errors import RondelError
from rondel.languages import Line
from rondel.languages.en.tables import table
from rondel.languages.en.words import word_set

# Common in English of any age or dialect, and not in its neighbours.
MARKERS = word_set(
    "the and with that you your thou thy thee his him she they their them this from which what when where have "
    "hath not but it its were shall would there my all our who wi' ye"
)
# The other way about: French, Spanish, Italian, Portuguese, German, Dutch, Scandinavian, Latin.
FOREIGN = word_set(
    "le la les des du et est que qui je il une un dans pour sur mon ne ce el los las del por con y en una mi su se "
    "che di non nel della e da em uma der das und ich ist nicht ein eine mit zu den sie auf het een ik niet "
    "och og jag jeg det som ut cum atque nec sed ad de"
)


def require_language(lines: Sequence[Line]) -> None:
    letters = Counter("".join(line.text for line in lines[:200]))
    latin, other_script = (
        sum(count for c, count in letters.items() if c.isalpha() and ("LATIN" in unicodedata.name(c, "")) == wanted)
        for wanted in (True, False)
    )
    words = [word for line in lines[:200] for word in line.keys]
    if not words:
        raise RondelError("there are no words in this poem")
    long = [word.partition("'")[0] or word for word in words if len(word) > 2] or ["the"]
    known = sum(word in table("words") or word.capitalize() in table("words") for word in long) / len(long)
    english, foreign = (sum(word in marks for word in words) / len(words) for marks in (MARKERS, FOREIGN))
    unlike = (known < 0.5 and english < 0.04 and len(words) >= 8) or (
        known < 0.75 and foreign > max(1.5 * english, 0.1)
    )
    if other_script > latin or unlike:
        raise RondelError("this poem does not seem to be in English, the only language that Rondel can hear")
