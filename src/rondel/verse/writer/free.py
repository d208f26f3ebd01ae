"""Write with no form, as the Creative GANs paper does: each token is drawn from the model's whole distribution."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from rondel.decoding.interface import Floats
from rondel.errors import RondelError, require
from rondel.files import printable
from rondel.languages import Diction
from rondel.models.generator import END
from rondel.models.load import LanguageModel
from rondel.verse.analysis import analyze_poem
from rondel.verse.poem import Poem
from rondel.verse.request import PoemRequest
from rondel.verse.writer.punctuation import STOPS
from rondel.writers import Listener

FEWEST, ENOUGH, MOST = 4, 12, 24  # lines: once it has enough, a poem ends with its next sentence
LONGEST = 60  # tokens in a line
TRIES = 200  # for each line
# Words and the marks that need no partner. A leading apostrophe would look like an open quotation.
LINE = re.compile(r" (?:[^\W\d_]+(?:['-][^\W\d_]+)*(?:[,;:.!?]?(?: |$)|[,;]?—))+")


class ModelState(NamedTuple):
    context: Any
    logits: Floats


def write_freely(request: PoemRequest, seeds: Sequence[int], listener: Listener) -> list[Poem]:
    """Each poem's form is whatever is found in it."""
    require(not request.profile.prompts, "--free needs a --style that was trained with --method")
    model, own = request.profile.load(), request.style.manifest.words if request.style else []
    poems = (_free_poem(model, request.topic, own, request.language.diction, seed) for seed in seeds)
    return [replace(poem, form=analyze_poem(poem, request.lexicon).form) for poem in poems]


def _free_poem(model: LanguageModel, topic: str, own: Collection[str], diction: Diction, seed: int) -> Poem:
    """The poem begins with the topic. `own` are the words that it may use beside the writer's.

    The paper's models have a token for each word. Ours spell, so a line that has a word which is none is drawn again.
    """
    rng, opening = np.random.default_rng(seed), " ".join(printable(topic).split())
    require(not opening or any(map(str.isalpha, opening)), "a free poem begins with its topic, which must have words")
    opening = opening[:1].upper() + opening[1:]  # as the model has seen poems begin
    place = ModelState(*model.network.start(model.encode(opening) if opening else model.opening))
    lines: list[str] = []
    while len(lines) < MOST and not (len(lines) >= ENOUGH and lines[-1].endswith(STOPS)):
        drawn = (_draw_line(model, place, len(lines) >= FEWEST, rng) for _ in range(TRIES))
        text, after = next((one for one in drawn if _can_follow(lines, *one, own, diction)), (None, None))
        if text is None:
            raise RondelError("the style's network could not write a line of words; train it for longer")
        if after is None:
            break
        line = (text if lines else opening + text).strip()
        begins = not lines or not lines[-1] or lines[-1].endswith(STOPS)
        lines.append(line[:1].upper() + line[1:] if begins else line)
        place = after
    ends = [at for at, line in enumerate(lines, 1) if line.endswith(STOPS)]
    lines = lines[: ends[-1]] if ends and ends[-1] >= FEWEST - 1 else [*lines[:-1], lines[-1].rstrip(",;:—") + "."]
    stanzas = [stanza.split("\n") for stanza in "\n".join(lines).split("\n\n")]
    return Poem(stanzas, topic, seed=seed, language="en")


def _draw_line(
    model: LanguageModel, place: ModelState, may_end: bool, rng: np.random.Generator
) -> tuple[str, ModelState | None]:
    """A line, and the place after it. There is none if the work ended first, or the line did not."""
    tokens: list[int] = []
    for _ in range(LONGEST):
        noisy = place.logits + rng.gumbel(size=model.size)
        noisy[END] += 0 if may_end else -np.inf
        token = int(noisy.argmax())
        if token == END:
            break
        contexts, logits = model.network.extend([place.context], [token])
        place = ModelState(contexts[0], logits[0])
        if model.tokenizer.decode([token]) == "\n":
            return model.tokenizer.decode(tokens), place
        tokens.append(token)
    return model.tokenizer.decode(tokens), None


def _can_follow(lines: list[str], text: str, after: ModelState | None, own: Collection[str], diction: Diction) -> bool:
    if not text:  # the end of a stanza, or of the work
        return bool(lines) and (lines[-1].endswith(STOPS) or (not lines[-1] and after is None))
    if after is None or not LINE.fullmatch(text) or text.strip() in lines:
        return False
    known = diction.word_counts()
    return all(
        not diction.barred(word) and any(form in known or form in own for form in (word, word.lower()))
        for word in re.findall(r"[\w']+", text)
    )
