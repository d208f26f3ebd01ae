"""Choose the lexicon for a text: that of the language that was asked for, or else of the one that it is in."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

import pycld2

from rondel.errors import RondelError, require, unknown
from rondel.files import StrPath
from rondel.languages.corrections import Respellings
from rondel.languages.interface import Lexicon, language_of
from rondel.languages.sounds import word_set

FOLDER = Path(__file__).parent
USUAL = "en"
CODES = (USUAL, *sorted(code for path in FOLDER.glob("??/__init__.py") if (code := path.parent.name) != USUAL))
ACCENTS = ("american", "british")  # of the usual language, the default first
ENGLISH = word_set("the and my to of you is for with our your it that")
ENOUGH = 200  # lines
FEW, MANY = 6, 12  # words, from which a language may be guessed, and from which one may be refused


@dataclass(frozen=True)
class Lexicons:
    """The user's choices, which hold for every piece of one call."""

    language: str | None = None
    accent: str | None = None
    respellings: Respellings | None = None

    @classmethod
    def asked(cls, language: str | None, accent: str | None, pronunciations: StrPath | None) -> "Lexicons":
        code, accent = None if language is None else _code(language), accent and accent.lower()
        if accent and accent not in ACCENTS:
            raise unknown("accent", accent, ACCENTS)
        require(not accent or code in (None, USUAL), "--accent is for English")
        return cls(code, accent, None if pronunciations is None else Respellings.read(pronunciations))

    def of(self, lines: Iterable[str] = (), known: str = "", likely: str = "") -> Lexicon:
        """`known` is the language that a piece says it is in, and `likely` the one for lines too short to tell.

        The user's standing corrections apply too.
        """
        code = self.language or known or detect(lines) or likely or USUAL
        return language_of(code).load_lexicon(self.respellings, self.accent)


def _names() -> dict[str, str]:
    return {code: name.replace("_", " ").title() for name, code in reversed(pycld2.LANGUAGES)}


def _heard() -> str:
    *others, last = (f"{_names()[code]} ({code})" for code in CODES)
    return f"Rondel hears {', '.join(others)} and {last}"


def _code(language: str) -> str:
    """Of a code such as "es" or "de-AT", or of a language's name in English."""
    plain = re.split("[-_]", language.strip().lower())[0]
    if plain in CODES:
        return plain
    code = next((code for code, name in _names().items() if plain in (code, name.lower())), "")
    require(code in CODES, f"{_heard()}, and not {_names().get(code, repr(language[:40]))}")
    return code


def require_english(lines: Iterable[str], subject: str) -> None:
    code = detect(lines) or USUAL
    require(code == USUAL, f"{subject} only English verse, and this is in {language_of(code).NAME}")


def detect(lines: Iterable[str]) -> str:
    """One of the `CODES`, or nothing if the lines are too short to tell. Any other language is refused."""
    return _detect("\n".join(islice(lines, ENOUGH)))


@lru_cache(maxsize=64)
def _detect(text: str) -> str:
    """Verse is far from the prose that the detector knows, so it is told first which languages to expect."""
    words = re.findall(r"[^\W\d_]+(?:['’][^\W\d_]+)*", unicodedata.normalize("NFKC", text.replace("\u0364", "\u0308")))
    plain = " ".join(words).casefold()
    english = 8 * sum(word in ENGLISH for word in plain.split()) > len(words)  # with a foreign phrase in it
    sure, code = _ask(plain, hintLanguageHTTPHeaders=",".join(CODES))
    if sure and code in CODES:
        return USUAL if english else code if len(words) > 2 else ""
    sure, code = _ask(plain)
    others = sum(letter >= "\u0250" for letter in "".join(words))  # than Latin ones
    if others > max(sum(map(len, words)) / 2, FEW) or (sure and len(words) >= MANY and code not in (*CODES, "sco")):
        name = _names()[code] if sure else "another alphabet"
        raise RondelError(f"this seems to be in {name}. {_heard()}; if it is in one of those, give --language")
    if english or len(words) < FEW:
        return USUAL * english
    if (code := _ask(plain, hintLanguageHTTPHeaders=",".join(CODES), bestEffort=True)[1]) in CODES[1:]:
        return code
    known = sum(map(language_of(USUAL).standard_lexicon().knows, plain.split()))
    require(2 * known > len(words), f"cannot tell which language this is in. {_heard()}: give --language")
    return USUAL * (code == USUAL)


def _ask(text: str, **options: object) -> tuple[bool, str]:
    sure, _, ((_, code, *_), *_) = pycld2.detect(text, isPlainText=True, **options)
    return sure, code
