"""The words of a topic or a list, spelled as the writer should spell them."""

import re
from collections.abc import Iterable

from rondel.errors import RondelError
from rondel.languages.en.barred import barred
from rondel.languages.en.tables import table
from rondel.languages.en.words import split_words

LONGEST = 40


def own_words(texts: Iterable[str], required: bool = False) -> list[str]:
    """A name keeps its capital, and gains its possessive. A `required` word is never passed over."""
    known = table("words")
    words = []
    for text in texts:
        found = re.findall(r"[^\W_]+(?:'[^\W_]+)*", text.replace("’", "'"))
        titled = all(word[0].isupper() for word in found if len(word) > 3)
        for at, word in enumerate(found):
            if (
                len(split_words(word)) != 1
                or len(word) > LONGEST
                or word[0].isdigit()
                or (barred(word) and not required)
            ):
                if required:
                    raise RondelError(f"'{word[:LONGEST]}' cannot be included as one word: spell it out in letters")
                continue
            small = word.lower()
            if small in known and (word.isupper() or at == 0 or titled) and not (required and word.istitle()):
                word = small
            elif small not in known and word.capitalize() in known:
                word = word.capitalize()
            words.append(word)
            if not required and not word.islower() and not word.endswith("'s") and word != "I":
                words.append(word + "'s")
            if not required and word.endswith("'s"):
                words.append(word[:-2])
    return list(dict.fromkeys(words))
