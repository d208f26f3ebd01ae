"""Split a line into the words that are spoken, and know the little words that carry no stress."""

import re
import unicodedata

from anyascii import anyascii

from rondel.languages import Word
from rondel.languages.en.numbers import spell_number
from rondel.languages.en.tables import table


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = word_set("a an the")
FUNCTION_WORDS = ARTICLES | word_set(
    """and but or nor as if than that though tho' while when where whence since till til yet so lest
    at by for from in of off on through thro' to with o'er ere 'neath 'mid o' i' wi' th' t'
    i me my mine you your thou thee thy thine ye he him his she her it its we us our they them their
    who whom whose which what there this these those some such
    am is are was were be been art wert wast do does did dost doth didst has have had hast hath hadst
    can could canst may might must shall should shalt will would wilt wouldst
    i'm i'll i'd i've you're you'll you'd you've he's he'll he'd she's she'll she'd it's we're we'll we'd we've
    they're they'll they'd they've that's there's who's 'tis 'twas 'twere 'twill 'twould
    upon into unto onto over under about above after against along amid among around before behind below
    beneath beside between beyond within without until because any every"""
)

_NUMBER = r"\d+(?:[,.]\d+)*(?:(?:st|nd|rd|th|'?s)\b)?"
_TOKEN = re.compile(rf"({_NUMBER}|'?[a-zè]+(?:'[a-zè]+)*'?|[&%])")
_PAUSE = re.compile(r"[,;:.!?()]|--| - ")
_SHORTENED = word_set(
    "'tis 'twas 'twere 'twill 'twould 'twixt 'neath 'gainst 'mongst 'mong 'em 't 's th' t' o' i' a' wi' an' tho' thro'"
)
_SIGNS = {"&": "and", "%": "percent"}


def fold(text: str) -> str:
    """Plain ASCII, but for `è`, which stands for any mark that says an e is sounded. Pictures are silent."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", text).replace("—", "--").replace("–", "--").replace("´", "'")
    return "".join("è" if c in "èéëêÈÉË" else " " if unicodedata.category(c)[0] == "S" else anyascii(c) for c in text)


def split_words(text: str) -> tuple[Word, ...]:
    folded = fold(text).lower().replace("`", "'")
    if "'t " in folded:
        folded = re.sub(r"(?<![a-z])'t (?=(is|was|were|will|would)\b)", "'t", folded)
    pieces = _TOKEN.split(folded)
    words: list[Word] = []
    for token, between in zip(pieces[1::2], pieces[2::2]):
        if token[0].isdigit():
            *ahead, token = spell_number(token)
            words += map(Word, ahead)
        key = token if token.isalpha() else _unquoted(token)
        if words and words[-1].hyphen and words[-1].key in ("to", "a", "re", "un", "good"):
            if words[-1].key + key in table("words"):  # to-day
                key = words.pop().key + key
        words.append(Word(key, between != " " and bool(_PAUSE.search(between)), between == "-"))
    return tuple(words)


def spelled_out(text: str) -> str:
    """With its numbers and signs as the words that `split_words` reads them as."""

    def words(found: re.Match[str]) -> str:
        said = " ".join(word.key for word in split_words(found[0]))
        before, after = text[: found.start()][-1:], text[found.end() :][:1]
        return " " * before.isalnum() + said + " " * after.isalpha()

    return re.sub(rf"(?i){_NUMBER}|[&%]", words, text)


def _unquoted(token: str) -> str:
    """The token without quotation marks, but with an apostrophe that stands for letters."""
    bare = token.strip("'")
    for kept in (token.rstrip("'"), token.lstrip("'")):
        if kept in _SHORTENED or (
            kept.endswith("in'") and bare not in table("words") and kept[:-1] + "g" in table("words")
        ):
            return kept
    return _SIGNS.get(bare, bare)
