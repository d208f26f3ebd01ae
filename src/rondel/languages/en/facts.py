"""What a fact in English comes down to: the words that tell it, and the words that a poem should not add to it."""

import re
from collections.abc import Iterable
from math import log

from rondel.languages.en.diction import SMALL_WORDS, stem, word_counts
from rondel.languages.en.own_words import own_words
from rondel.languages.en.words import spelled_out, split_words
from rondel.languages.sounds import word_set

NEGATION = "n't"  # the root of every word that denies
_DENIALS = word_set("not no never none nobody nothing neither nor cannot without")
# A poem can leave these out, or put others in their place, and still say the fact.
_SLIGHT = word_set(
    """also always very really just only still quite ever again too much many lot lots own each both other someone
    something going goes go went gone get gets got getting make makes made making take takes took taken taking put
    called named used being having doing up down out back here wish tell say mr mrs ms dr soon once whole"""
)
_NUMBERS = word_set(
    """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million twice dozen
    second third fourth fifth sixth seventh eighth ninth tenth"""
)
_GIVEN_NAMES = word_set(
    """amber april basil bill bob carol chase cliff daisy dawn dean don drew earl faith frank gene grace grant guy hazel
    heather holly hope iris ivy jack jade jay joy june lily mark max miles nick olive pat pearl peg penny poppy ray rich
    ben john peter harry tom sam joe rob robin rose ruby sandy sue ted violet willow"""
)
_IRREGULAR = """bring brought; build built; buy bought; catch caught; child children; come came; die dying death dead;
dig dug; draw drew drawn; drink drank drunk; drive drove driven; eat ate eaten; fall fell fallen; feed fed; find found;
fly flew flown; foot feet; forget forgot forgotten; give gave given; grow grew grown; hide hid hidden; hold held;
keep kept; know knew known; lead led; leave left; lend lent; lose lost; man men; meet met; mouse mice; pay paid;
ride rode ridden; run ran; see saw seen; sell sold; send sent; sing sang sung; sit sat; sleep slept; speak spoke spoken;
spend spent; stand stood; steal stole stolen; swim swam swum; teach taught; throw threw thrown; tooth teeth;
wake woke woken; wear wore worn; win won; woman women; write wrote written; afraid scared fear frightened"""
_BASES = {form: forms[0] for forms in map(str.split, _IRREGULAR.split(";")) for form in forms}

DEATH = word_set("die died dies dying dead death grave graves tomb funeral coffin buried mourn grief grieve ghost")
# Whoever reads the poem out would have to correct these.
INVENTED = (_NUMBERS - {"second"}) | word_set(
    """ill illness sick disease cancer pain wound blood kill killed murder war hell hate divorce drown drowned
    wife wives husband son sons daughter daughters mother mom mum father dad brother brothers sister sisters uncle aunt
    cousin niece nephew grandson grandma grandpa grandmother grandfather widow baby bride groom"""
)
_MOURNING = re.compile(r"\b(memory|memoriam|remember(ing)?|elegy|eulogy|passed away|ashes|late|sympathy)\b", re.I)
_ABBREVIATIONS = sorted(word_set("dr mr mrs ms st jr sr lt col sgt capt gen rev prof mt no vs [a-z]"))
_PRONOUN = r"(?i:he|she|they|we|i|you|it|his|her|their|our|my|your)\b"
# A stop before a capital, or any strong mark before a pronoun.
_SENTENCE_END = re.compile(
    "".join(rf"(?<!\b(?i:{short}))" for short in _ABBREVIATIONS)
    + rf"(?<=\w)[.!?]+\s+(?=[A-Z])|(?:[.!?;:]+|\s[–—-]+)\s+(?={_PRONOUN})"
)
_RELATIVE = re.compile(r"((?:[A-Z]\w+ (?:and )?)*\w+), who ")
SHORTEST_FACT, LONGEST_TITLE = 3, 11  # words


def root(key: str) -> str:
    """What the forms of a word have in common: "swimming" and "swam" are both "swim"."""
    if key in _DENIALS or key.endswith("n't"):
        return NEGATION
    if key in _NUMBERS:
        return key
    found = stem(_BASES.get(bare := key.removesuffix("'s").removesuffix("'"), bare))
    return re.sub(r"(.)\1$", r"\1", re.sub(r"y$", "i", found)).replace("our", "or")


def names(text: str) -> set[str]:
    """The keys of its words that are names. A capital proves nothing at the start of a sentence, or in a title."""
    words, known = re.findall(r"(?:^|[.!?] +)?[^\W\d_][\w'’]*", text), word_counts()
    capitals = [word.lstrip(".!? ")[0].isupper() for word in words if len(word) > 3]
    titled = len(capitals) > 1 and all(capitals)
    found = set()
    for at, word in enumerate(words):
        bare = re.sub(r"['’]s$", "", word.lstrip(".!? "))
        inside = at and word[0].isalpha() and not titled
        if bare[0].isupper() and (inside or bare.lower() in _GIVEN_NAMES or bare.lower() not in known):
            found |= {one.key for one in split_words(bare)}
    return found - _SLIGHT - (SMALL_WORDS - {"may", "will"}) - ({"may", "will"} if titled else set())


def spellings(texts: Iterable[str]) -> list[str]:
    """Their words as the writer should spell them. A name that is also a word, as Rose is, has its capital."""
    found = []
    for text in map(as_sentence, filter(str.strip, texts)):
        own = names(text)
        for word in own_words([text]):
            found += [word.capitalize(), f"{word.capitalize()}'s"] if word in own else [word]
    return list(dict.fromkeys(found))


def telling_words(text: str) -> dict[str, float]:
    """How much of the fact each word carries, by key, from 0 to 1. Names, numbers and denials carry most."""
    own, counts, weights = names(text), word_counts(), {}
    for key in (word.key.removesuffix("'s") for word in split_words(spelled_out(text))):
        if key in own or key in _NUMBERS or root(key) == NEGATION:
            weights[key] = 1.0
        elif key in ("me", "us", "one"):  # small words that change a fact
            weights[key] = 0.4
        elif key not in SMALL_WORDS and key not in _SLIGHT:
            weights[key] = min(max(1.6 - log(counts.get(key, 1)) / 8, 0.4), 0.9)
    return weights or dict.fromkeys((word.key for word in split_words(text)), 0.4)


def essential(text: str) -> set[str]:
    """The roots without which the fact is not said at all: its numbers and its denial."""
    counted = re.findall(r"(?i)\b(?:has|have|had|is|was|turns|won|came) (one|first)\b", spelled_out(text))
    exact = (key for key in telling_words(text) if key in _NUMBERS or root(key) == NEGATION)
    return {root(key.lower()) for key in (*counted, *exact)}


def unasked(brief: str) -> frozenset[str]:
    """Words that would add a death, an illness, a relative or a number to the brief."""
    given = {word.key for word in split_words(spelled_out(brief))}
    roots, mourns = set(map(root, given)), given & DEATH or _MOURNING.search(brief)
    return frozenset(word for word in (INVENTED if mourns else INVENTED | DEATH) if root(word) not in roots)


def in_topic(topic: str) -> tuple[str, list[str]]:
    """A topic's title, and the facts that follow it as sentences or in a clause with "who"."""
    title, *rest = (part.strip(" .") for part in _SENTENCE_END.split(topic.strip()))
    if clause := _RELATIVE.search(title):
        title, rest = title[: clause.end(1)], [f"{clause[1]} {title[clause.end() :]}", *rest]
    elif len(title.split()) > LONGEST_TITLE and names(title):
        rest = [title, *rest]
    facts = [part for part in rest if len(part.split()) >= SHORTEST_FACT]
    titles = [title, *(part for part in rest if part and part not in facts)]
    return (", ".join(titles), facts) if facts else (topic, [])


def as_sentence(fact: str) -> str:
    """As a model has seen facts in training: with a capital, a full stop, and numbers in words."""
    text = " ".join(spelled_out(fact).replace("’", "'").split())
    text = text.capitalize() if text.isupper() else text[0].upper() + text[1:]
    return text if text.endswith((".", "!", "?")) else text.rstrip(",;:") + "."
