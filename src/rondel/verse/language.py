"""Tell English verse, however old or odd its spelling, from verse in another language."""

import re
import unicodedata
from collections.abc import Sequence

from rondel.errors import RondelError
from rondel.verse.line import Line
from rondel.verse.tables import table
from rondel.verse.words import word_set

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


def require_english(lines: Sequence[Line]) -> None:
    letters = [c for line in lines[:200] for c in line.text if c.isalpha()]
    other_script = sum(not c.isascii() and "LATIN" not in unicodedata.name(c, "") for c in letters)
    words = [word for line in lines[:200] for word in line.keys]
    if not words:
        raise RondelError("there are no words in this poem")
    long = [re.sub("'.*", "", word) or word for word in words if len(word) > 2] or ["the"]
    known = sum(word in table("words") for word in long) / len(long)
    english, foreign = (sum(word in marks for word in words) / len(words) for marks in (MARKERS, FOREIGN))
    unlike = (known < 0.5 and english < 0.04 and len(words) >= 8) or (known < 0.75 and foreign > max(english, 0.08))
    if other_script > len(letters) / 2 or unlike:
        raise RondelError("this poem does not seem to be in English, the only language that Rondel can hear")
