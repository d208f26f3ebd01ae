"""The topic as the subject of a sentence."""

import re

from rondel.errors import require
from rondel.languages.en.barred import barred
from rondel.languages.en.tables import table
from rondel.languages.sounds import word_set
from rondel.models.load import LanguageModel

PRONOUNS = {"i": "I", "me": "I", "myself": "I", "us": "We", "them": "They", "him": "He", "her": "She"}
# The head of a phrase comes before the first of these.
AFTER_HEAD = word_set(
    """of in on at by for from with without under over above below to into after before about that who which when
    i we he she they"""
)
PLURAL = word_set(
    """you we they these those men women children people feet teeth mice geese oxen cattle police lyrics comics topics
    relics critics menus taxis skis"""
)
SINGULAR = word_set(
    """news chaos cosmos pathos ethos gas atlas canvas bias lens series species christmas diabetes measles billiards
    mars wales dickens aids"""
)
MANY = word_set("few dozen hundred thousand million")
# Words in -ing that describe the noun after them, where others ("losing keys") take it as their object.
DESCRIBING = word_set("falling shooting passing rolling dancing singing sleeping flying spring morning evening wedding")
PERSONS = word_set(
    """i you he she man woman boy girl child baby person mother father mom mum dad wife husband son daughter sister
    brother friend aunt uncle grandmother grandfather grandma grandpa teacher neighbor immigrant refugee poor homeless
    disabled elderly gay lesbian trans transgender jew muslim christian hindu islam judaism community race"""
)
RULE = 1.5  # nats by which a model must prefer the other verb to overrule the rules


def subject_of(topic: str) -> str:
    """With a capital, and with no closing mark or verb of its own."""
    require(any(map(str.isalnum, topic)), "a metaphor needs a topic")
    subject = re.sub(r"(?<=\w) (is|are)( like)?$", "", " ".join(topic.split()).rstrip(" .…!?,;:"))
    subject += "." * bool(re.search(r"\b\w\.\w$", subject))
    if subject.isupper() and len(subject) > 4 and subject.lower().split()[0] in table("words"):
        subject = subject.lower()
    subject = PRONOUNS.get(subject if subject.isupper() else subject.lower(), subject)
    return subject[0].upper() + subject[1:] if subject.split()[0].islower() else subject


def verb_for(subject: str, model: LanguageModel | None = None) -> str:
    """The form of "to be" that agrees with the subject: by rule, unless a `model` that knows English is sure."""
    if subject == "I":
        return "am"
    plural = RULE if _plural(_keys(subject)) else -RULE
    if model:
        logits = model.network.start(model.encode(f"It has been said before. {subject}"))[1]
        plural += logits[model.encode("It are")[-1]] - logits[model.encode("It is")[-1]]
    return "are" if plural > 0 else "is"


def may_be_people(subject: str, verb: str) -> bool:
    """Any plural or name may be, and so may any word that is not in the vocabulary."""
    keys = _keys(subject)
    named = any(word[0].isupper() for word in subject.split()[1:])
    return verb != "is" or named or any(key in PERSONS or barred(key) or key not in table("words") for key in keys)


def _keys(subject: str) -> list[str]:
    return [word.lower().strip("\"'“”‘’(),") for word in subject.split()]


def _plural(keys: list[str]) -> bool:
    phrase = keys[: next((at for at, key in enumerate(keys) if at and key in AFTER_HEAD), len(keys))]
    head, first = phrase[-1], phrase[0]
    acts = first.endswith("ing") and len(first) > 4 and first not in DESCRIBING
    if len(phrase) > 1 and (first in ("to", "how", "what", "every", "each") or (acts and phrase[1] != "and")):
        return False
    if "and" in phrase or not MANY.isdisjoint(phrase[1:-1]):
        return True
    if first in ("a", "an") or head in SINGULAR:
        return False
    if head in PLURAL or re.search(r"(days|0s)$", head):
        return True
    known = table("words")
    if head not in known and head.capitalize() in known:  # "James", but "the Alps" and "Americans"
        return head.endswith("s") and (head[:-1].capitalize() in known or (first == "the" and head != "thames"))
    singulars = (head[:-1], head[:-2] * head.endswith("es"), head[:-3] + "y", head[:-3] + "f", head[:-3] + "fe")
    ending = head.endswith("s") and not head.endswith(("ss", "us", "is", "ics", "'s", "’s"))
    return ending and any(word in known or word.capitalize() in known for word in singulars if word)
