"""The topic as the subject of a sentence."""

from rondel.errors import require
from rondel.verse.tables import table
from rondel.verse.words import word_set

# The head of a phrase comes before the first of these.
AFTER_HEAD = word_set("of in on at by for from with without under over to into after before about that who which when")
PLURAL = word_set("you we they these those men women children people feet teeth mice geese oxen cattle police")
SINGULAR = word_set(
    """news chaos cosmos pathos ethos gas atlas canvas bias lens series species christmas diabetes measles billiards
    mars wales dickens"""
)
# Words in -ing that describe the noun after them, where others ("losing keys") take it as their object.
DESCRIBING = word_set(
    "falling shooting passing rolling running dancing singing sleeping flying spring string morning evening wedding"
)


def subject_of(topic: str) -> tuple[str, str]:
    """The topic with a capital, and the form of "to be" that agrees with it."""
    words = topic.strip().rstrip(".!?,;:").split()
    require(any(map(str.isalnum, topic)), "a metaphor needs a topic")
    keys = [word.lower().strip("\"'“”‘’(),") for word in words]
    if keys in (["i"], ["me"], ["myself"]):
        return "I", "am"
    subject = " ".join(words)
    subject = subject.lower() if subject.isupper() and keys[0] in table("words") else subject
    return subject[0].upper() + subject[1:], "are" if _plural(keys) else "is"


def _plural(keys: list[str]) -> bool:
    phrase = keys[: next((at for at, key in enumerate(keys) if at and key in AFTER_HEAD), len(keys))]
    head, first = phrase[-1], phrase[0]
    if "and" in phrase:
        return True
    if first in ("a", "an", "to", "every", "each") or (len(phrase) > 1 and _acts(first)):
        return False
    if head in PLURAL or head in SINGULAR or head.endswith("days"):
        return head not in SINGULAR
    known = table("words")
    singulars = (head[:-1], head[:-2] * head.endswith("es"), head[:-3] + "y", head[:-3] + "f", head[:-3] + "fe")
    if head not in known and head.capitalize() in known:  # "Wales", but "the Alps" and "Americans"
        return head.endswith("ans") or (first == "the" and head.endswith("s") and head != "thames")
    ending = head.endswith("s") and not head.endswith(("ss", "us", "is", "ics", "'s", "’s"))
    return ending and any(word in known for word in singulars)


def _acts(word: str) -> bool:
    return word.endswith("ing") and len(word) > 4 and word not in DESCRIBING
