"""What the writer needs to know of English words."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache

from rondel.languages import Entry, Lexicon, Phones
from rondel.languages.beats.evidence import ways
from rondel.languages.beats.judge import written_strain as strain
from rondel.languages.en.barred import barred
from rondel.languages.en.known_lines import is_known
from rondel.languages.en.lexicon.elision import CHANGE_COSTS
from rondel.languages.en.lexicon.sound import is_vowel, vowel_places
from rondel.languages.en.own_words import own_words
from rondel.languages.en.prosody import kinds
from rondel.languages.en.rhymes.ending import rime, stresses
from rondel.languages.en.tables import table
from rondel.languages.en.words import ARTICLES, FUNCTION_WORDS
from rondel.languages.meter import Meter
from rondel.languages.sounds import word_set

__all__ = [
    "CHANGE_COSTS",
    "FUNCTION_WORDS",
    "barred",
    "is_known",
    "kinds",
    "own_words",
    "strain",
]  # also part of `Diction`

# Words that say nothing of a poem's subject, and content words so common that using one is no borrowing.
SMALL_WORDS = FUNCTION_WORDS | word_set("not no all like now then how one")
EVERYDAY_WORDS = word_set("never know long left down up gone still most way night day light said very just far old")
NOT_NAMES = SMALL_WORDS | {"o"}  # though they may have a capital
COMMONEST_OPENING = "the"
RAREST_ELISION = 1.6  # in nats; rarer ones are read, but never written
MARKS = ",;:.!?—"  # that the writer may use
TASTE: dict[str, float] = {}  # the weights that differ from the usual ones
# These need a word after them, so neither a line nor a phrase can end on one.
NEVER_LAST = ARTICLES | word_set(
    """and but or nor as if than of to at from with for into unto onto upon my your thy our their its whose every
    i i'm i'll i'd i've you're you'll you'd you've he's he'll he'd she's she'll she'd it's we're we'll we'd we've
    they're they'll they'd they've that's there's who's here's where's what's let's
    'tis 'twas 'twill because which whom when o'er o very"""
)
# Spelled alike and said in two ways: a reader might choose the one that does not rhyme.
HOMOGRAPHS = word_set(
    """wind winds live lives read reads lead leads tear tears bow bows bowed row rows sow sows wound dove close use
    bass does been again against route polish minute desert present object record refuse content excuse abuse house
    mouth dives our aye ay either neither ere"""
)
PADDING = frozenset[str]()  # words with which any noun can be tacked on for the rhyme
# Adjectives that are often put after their noun to force a rhyme, as in "the darkness clear".
ADJECTIVES = word_set(
    """all bare black blind blue bold brave brief bright broad brown calm clean clear cold complete cool dark dead
    dear deep dense dim divine dry dull fair far fast fine firm free fresh full gay glad good grand gray great
    green grey grim high hot keen kind large lean lone long loud low mean meek mild near neat new nice nigh
    old pale plain proud pure quick rare raw real red rich round rude sad serene sharp sheer shy sincere
    slight slim slow small smart soft sore steep strange strong sublime supreme sweet swift tall thick thin
    tight true vast warm weak wet white whole wide wild wise young"""
)
# Words that an adjective follows by right: verbs that link, and adverbs of degree.
_LEADING = word_set(
    """become became burn come came dig fall fell feel felt fly flew get getting got go goes going gone went grow grew
    grown hang hung hold held keep kept last lie lay lying look open remain rise rose run running ran seem shine shining
    shone sit sitting sat smell sound stand stood stay taste turn wear worn almost always ever far half just less more
    most never quite rather still too very something nothing anything everything someone somewhere bit little"""
)


def stem(word: str) -> str:
    """Enough of a word to tell that "waves" repeats "wave"."""
    for suffix in ("'s", "ing", "ed", "es", "s", "e"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            return word.removesuffix(suffix)
    return word


def with_inflections(words: Collection[str]) -> set[str]:
    """To avoid "star" is also to avoid "stars" and "star's"."""
    plurals = (word[:-1] + "ies" for word in words if word.endswith("y") and len(word) > 3)
    endings = {
        word: ("", "'s") if word in SMALL_WORDS else ("", "'s", "es" if word.endswith(("s", "x", "ch", "sh")) else "s")
        for word in words
    }
    return {*plurals, *(word + ending for word in words for ending in endings[word])}


_LEADING_STEMS = frozenset(map(stem, _LEADING))


def may_be_noun(key: str) -> bool:
    return not (key in SMALL_WORDS or key in ADJECTIVES or key.endswith(("ly", "'s")) or stem(key) in _LEADING_STEMS)


def first_sound(phones: Phones) -> str:
    return phones[0].rstrip("012")


def may_precede(key: str, vowel: bool) -> bool:
    """Whether the word may stand before one that opens with a vowel, or with a consonant."""
    return key != ("a" if vowel else "an")


@cache
def word_counts() -> Mapping[str, int]:
    """The words that the writer knows, as they are spelled, and how often the corpus has each."""
    return {word: int(count) for word, count in table("words").items()}


@cache
def rhyme_counts() -> Mapping[str, int]:
    """How often plain, present-day verse rhymes on each word."""
    return {word: int(count) for word, count in table("plain_rhymes").items()}


def entries(key: str, lexicon: Lexicon) -> Iterator[Entry]:
    """One for each rhythm and rhyme that the word can have."""
    rarities = {way.stress: way.cost for way in ways(key, lexicon)}
    sounds = [sound for sound in lexicon.pronunciations(key) if sound.change in ("", "elided", "clipped")]
    shortest = min((len(sound.stress) for sound in sounds if not sound.change), default=0)
    seen = set()
    for place, sound in enumerate(sounds):
        phones, stress = sound.phones, sound.stress
        rarity = rarities.get("1" if len(stress) == 1 else stress, RAREST_ELISION)
        if not stress or (sound.change and (rarity > RAREST_ELISION or "'" in key)):
            continue
        start = (stresses(phones) or vowel_places(phones))[0]
        before = max((p for p in vowel_places(phones) if p < start), default=-1)
        ending = rime(phones, start, lexicon.accent) if stresses(phones) and not sound.change else ""
        shape = "article" if key in ARTICLES else " ".join(kinds(key, stress))
        if (shape, ending) not in seen:
            seen |= {(shape, ending), (shape, "")}
            onset, tail = " ".join(phones[before + 1 : start][-1:]), len(vowel_places(phones[start + 1 :]))
            padded = len(stress) > shortest and (len(stress) > 2 or key.endswith("ed"))  # ev-er-y, learn-ed
            manner = bool(sound.change), place > 0, padded, is_vowel(phones[0])
            yield Entry(shape, ending, onset, first_sound(sounds[0].phones), tail, rarity, *manner)


def written(meter: Meter, steady: bool) -> Meter:
    """The meter with the patterns that the writer is to fill."""
    return meter


def near_sound(rime: str) -> str:
    """What near rhymes share: here the consonants."""
    return rime.partition(" ")[2]


def is_name(word: str) -> bool:
    return not word.islower()
