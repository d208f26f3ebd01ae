"""Other words for one place in a poem, that keep its form and fit its sense."""

import re
from collections.abc import Sequence
from copy import copy
from itertools import islice
from typing import NamedTuple

import numpy as np

from rondel.errors import require
from rondel.form.check import findings
from rondel.form.model import cut
from rondel.languages import Language, Line
from rondel.models.chances import log_chances
from rondel.models.load import LanguageModel
from rondel.verse.domain import verse_domain
from rondel.verse.poem import GAP
from rondel.verse.relations import ECHOES
from rondel.verse.request import PoemRequest

WORD = re.compile(r"_{2,}|[^\W_]+(?:['’-][^\W_]+)*")  # as a person counts them
LIKELIEST, WEIGHED = 2000, 48  # words that are tried in the form, and those of them that are read with what follows
BEFORE, AFTER = 12, 6  # the lines before the place that the model is shown, and the words after it
KNOWN = 10  # occurrences in the corpus, without which a token may be only a piece of a word
ANYWHERE = 0.6  # the share of a word's chance under any topic that is taken off its chance under one
LICENCE = 3.0  # nats, for each that a word needs


class Suggestion(NamedTuple):
    """`word` is the new word, if only one changes, and `line` the whole line with it."""

    line: str
    word: str = ""


def closeness(model: LanguageModel, meaning: str, words: Sequence[str], language: Language) -> list[float]:
    """How much each word has to do with the meaning, in nats."""
    asked, listed = language.prompts.RELATED_WORDS, [f" {word}," for word in words]
    here, anywhere = (log_chances(model, asked.format(one), listed) for one in (meaning, language.prompts.ANY_TOPIC))
    return [own - ANYWHERE * usual for own, usual in zip(here, anywhere)]


def word_at(lines: Sequence[str], at: int, number: int) -> re.Match[str]:
    """Words count from 1, or from -1 at the end."""
    words = list(WORD.finditer(lines[at]))
    require(0 < abs(number) <= len(words), f"line {at + 1} has {len(words)} words, and so no word {number}")
    return words[number - (number > 0)]


def other_words(request: PoemRequest, at: int, old: re.Match[str], count: int) -> list[Suggestion]:
    """For the word `old` of line `at` of the request's draft. None leaves a fault in that line."""
    model, draft, prompts = request.profile.load(), request.draft, request.language.prompts
    head, tail = draft[at][: old.start()], draft[at][old.end() :]
    above = [prompts.VOICES["modern"], "", prompts.heading(request.title), "", *draft[max(at - BEFORE, 0) : at]]
    prompt, space = "\n".join([*above, head.rstrip()]), " " * (head != head.rstrip())
    words = [] if WORD.search(tail) else _rhymes(request, at)
    words = words or _likeliest(model, prompt, bool(space), request.language)
    capital = not WORD.search(head) and not old[0].islower()
    before, taken = Line(head, request.lexicon).end_word, {old[0].lower(), *request.avoided}
    words = [word[0].upper() + word[1:] if capital else word for word in words if word.lower() not in taken]
    words = list(filter(request.lexicon.spells, words))
    tried = ((word, _licences(request, at, head + word + tail)) for word in words if _may_follow(before, word, request))
    kept = dict(islice(((word, licences) for word, licences in tried if licences is not None), max(WEIGHED, 2 * count)))
    after = "".join(re.findall(r"\s*\S+", GAP.split("\n".join([tail, *draft[at + 1 : at + 2]]))[0])[:AFTER])
    scores = dict(zip(kept, log_chances(model, prompt, [space + word + after for word in kept])))
    ranked = sorted(kept, key=lambda word: LICENCE * kept[word] - scores[word])
    return [Suggestion(head + word + tail, word) for word in ranked[:count]]


def _rhymes(request: PoemRequest, at: int) -> list[str]:
    """Those that could end the line, if another line has settled its rhyme."""
    assert request.form
    classes = request.form.classes(ECHOES)
    others = (text for other, text in enumerate(request.draft) if other != at and classes[other] == classes[at])
    partner = next((line for text in others if (line := Line(GAP.split(text)[-1], request.lexicon)).keys), None)
    return [one.word for one in partner.language.find_rhymes(partner)] if partner else []


def _likeliest(model: LanguageModel, prompt: str, spaced: bool, language: Language) -> list[str]:
    logits = copy(model.network).start(model.encode(prompt))[1]
    texts = model.tokenizer.decode_batch([[token] for token in np.argsort(-logits)[:LIKELIEST].tolist()])
    counts, barred = language.diction.word_counts(), language.diction.barred
    words = (text.strip() for text in texts if spaced or not text.startswith(" "))
    spelled = (one for word in words for one in ([word] if spaced else [word.lower(), word]))
    known = (word for word in dict.fromkeys(spelled) if counts.get(word, 0) >= KNOWN and not barred(word))
    return [word for word in known if word == "I" or not language.diction.is_name(word)]


def _may_follow(before: str, word: str, request: PoemRequest) -> bool:
    vowel = request.lexicon.plain(word.casefold())[0][0][-1].isdigit()
    return request.language.diction.may_precede(before, vowel) and word.lower() != before


def _licences(request: PoemRequest, at: int, text: str) -> int | None:
    """Those that line `at` needs with that text; None if it has a fault. A line with a gap is not judged."""
    assert request.form
    linked = {at, *(end for *ends, _ in request.form.edges if at in ends for end in ends)}
    texts = [text if number == at else old for number, old in enumerate(request.draft)]
    lines = [Line(one, request.lexicon) if n in linked and not GAP.search(one) else None for n, one in enumerate(texts)]
    found = findings(cut(lines, request.form.shape), request.form, verse_domain(request.lexicon), every_link=True)
    states = [one.state for one in found if one.number == at + 1 or (one.link and one.link.to == at)]
    return None if "fault" in states else states.count("licence")
