"""Split a line into the words that are spoken, and know the little words that carry no stress."""

import re
import unicodedata

from anyascii import anyascii

from rondel.languages import Word
from rondel.languages.en.numbers import spell_number
from rondel.languages.en.signs import with_signs_said
from rondel.languages.en.tables import look_up, table
from rondel.languages.sounds import word_set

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

LETTER = "·"  # in a key, follows each letter that is said by its name
# Said as letters, though they spell a word or could be taken for one. Those with no vowel always are.
_INITIALS = word_set("diy faq eta icu ocd uae oap pta rsvp ymca ywca rspca aa ba ma pa la id un am")
_NUMBER = r"\d+(?:[,.]\d+)*(?:(?:st|nd|rd|th|'?s)\b)?"
_TOKEN = re.compile(rf"({_NUMBER}|(?:[a-z]{LETTER})+(?:'?s\b)?|'?[a-zè]+(?:'[a-zè]+)*'?|[&%])")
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
    folded = fold(with_signs_said(text)).replace("`", "'")
    folded = (folded if folded.islower() or folded.istitle() else _with_letters_marked(folded)).lower()
    if "'t " in folded:
        folded = re.sub(r"(?<![a-z])'t (?=(is|was|were|will|would)\b)", "'t", folded)
    pieces = _TOKEN.split(folded)
    words: list[Word] = []
    for token, between in zip(pieces[1::2], pieces[2::2]):
        if token[0].isdigit():
            *ahead, token = spell_number(token)
            words += map(Word, ahead)
        key = token if token.isalpha() or LETTER in token else _unquoted(token)
        if words and words[-1].hyphen and words[-1].key in ("to", "a", "re", "un", "good"):
            if words[-1].key + key in table("words"):  # to-day
                key = words.pop().key + key
        words.append(Word(key, between != " " and bool(_PAUSE.search(between)), between == "-"))
    return tuple(words)


def _with_letters_marked(text: str) -> str:
    """Capitals are a sign of an initialism only among words that have none."""
    shouted = " " in text.strip() and len(re.findall(r"\b[A-Z]{2,}\b", text)) > len(
        re.findall(r"\b[A-Z]?[a-z]+\b", text)
    )

    def marked(found: re.Match[str]) -> str:
        word, before = found[1].lower(), text[: found.start()].lower()
        if word == "am" or word == "us":
            lettered = bool(re.search(r"\d $" if word == "am" else r"\bthe $", before))
        elif word in _INITIALS:
            lettered = len(word) > 2 or not shouted
        else:
            known = word in table("words") or word.capitalize() in table("words") or look_up("pronunciations", word)
            sayable = re.fullmatch(r"([^aeiouy]{0,2}[aeiouy]{1,2})+[^aeiouy]{0,2}", word) and len(word) > 3
            lettered = not (shouted or known or sayable)
        return "".join(letter + LETTER for letter in word) + found[2] if lettered else found[0]

    return re.sub(r"(?<![\w'])([A-Z]{2,6})('?s|)(?![\w'])", marked, text)


def spelled_out(text: str) -> str:
    """With its numbers and signs as the words that `split_words` reads them as."""

    text = with_signs_said(text)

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
