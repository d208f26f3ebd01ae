"""The commonest way to force a rhyme: an adjective hung after its noun, as in "the darkness clear"."""

from rondel.languages.en.words import word_set
from rondel.verse.writer.diction import LIGHT, stem

TACKED_ON = 5.0  # nats, against a last word that stands alone after a mark
HUNG = 3.5  # and against one of these after what may be a noun. It is no ban: a fence may be painted white.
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
_LEADING_STEMS = frozenset(map(stem, _LEADING))


def may_be_noun(key: str) -> bool:
    return not (key in LIGHT or key in ADJECTIVES or key.endswith(("ly", "'s")) or stem(key) in _LEADING_STEMS)
