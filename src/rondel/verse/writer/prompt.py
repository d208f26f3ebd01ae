"""What the model is shown before it writes, and which words it finds related to the topic."""

import random
import zlib
from collections.abc import Iterable
from copy import copy

import numpy as np

from rondel.form import Form
from rondel.languages import Diction, Line
from rondel.languages.meter import Meter
from rondel.models.load import LanguageModel
from rondel.verse.request import PoemRequest
from rondel.verse.writer.spelling import Speller

STYLE_HEADING = "Collected Poems"  # what a style's poems stand under, in its training and in its writing
RELATED = 60  # words related to the topic that are encouraged
RELATED_LIFT, RELATED_COUNT = 1.0, 10  # the least nats by which the topic raises one; its least count in the corpus


class Prompt:
    """`lead` comes before the `title`, and no poem may quote it. `subject` is what the poem is about, if anything."""

    def __init__(self, request: PoemRequest, meter: Meter) -> None:
        assert request.form
        profile, language, self._prompts = request.profile, request.language, request.language.prompts
        voice = request.voice or self._prompts.voice_for(" ".join([request.topic, *request.say]), request.form.name)
        if request.facts and not request.voice and voice == "modern" and language.facts.names(request.title):
            voice = "warm"  # a poem about somebody
        self.subject = request.title.strip()
        if profile.voices and not self.subject:  # it writes about its title, so a draft is named for one of its words
            words = (key for text in (*request.kept, *request.say) for key in Line(text or "", request.lexicon).keys)
            self.subject = longest_word((word for word in words if "'" not in word), language.diction)
        self._picks_subject = profile.voices and not self.subject
        self.lead, self.title = "", self._prompts.heading(self.subject) * profile.prompts
        if profile.voices:
            self.lead = self._prompts.VOICES[voice] + "\n\n"
        elif profile.prompts and profile.own_voice:
            self.lead = STYLE_HEADING + "\n\n"
            self.title = self.title if self.subject else _numeral(request.form)
        elif profile.prompts:
            self.lead = self._prompts.example(voice, meter)
        if request.briefed and profile.prompts and not profile.notes:
            heading = self.lead.partition("\n")[0]
            self.lead = f"{heading}\n\n{self._prompts.noted_example(meter)}\n\n"

    def tokens(self, model: LanguageModel, seed: int = 0) -> list[int]:
        """For a model that needs a subject and has none, the seed picks one."""
        picked = self._picks_subject and self._prompts.heading(random.Random(seed).choice(self._prompts.SUBJECTS))
        return [*model.encode(self.lead + (picked or self.title)), *Speller(model).tokens("\n\n") * bool(self.title)]


def longest_word(keys: Iterable[str], diction: Diction) -> str:
    return max((key for key in keys if key not in diction.SMALL_WORDS), key=len, default="")


def _numeral(form: Form) -> str:
    """A style's adapter would write about any word of a heading, so with no topic it gets a numbered section."""
    tens, ones = divmod(zlib.crc32(str(form).encode()) % 30, 10)
    return ("x" * (tens + 1) + ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"][ones]).capitalize()


def word_bonuses(model: LanguageModel, request: PoemRequest, prompt: Prompt) -> dict[str, float]:
    """In nats, by key: against the words of the prompt's example, and for those of the topic and related to it."""
    diction, taste = request.language.diction, request.taste
    example = set(Line(prompt.lead.partition("\n\n")[2], request.lexicon).keys)
    borrowed = diction.with_inflections(example - diction.SMALL_WORDS - diction.EVERYDAY_WORDS)
    told = " ".join([request.topic, *request.say, *request.draft]) if request.briefed else request.topic
    own = [key for key in Line(told, request.lexicon).keys if key not in diction.SMALL_WORDS]
    related = _related_words(model, request) if own and request.profile.prompts and not request.briefed else []
    invented = request.language.facts.unasked(f"{told} {' '.join(request.include)}") if request.briefed else ()
    return (
        dict.fromkeys(borrowed, -taste.word_from_example)
        | dict.fromkeys(invented, -taste.invented_word)
        | {word: taste.related_word_bonus * (1 - rank / (2 * RELATED)) for rank, word in enumerate(related)}
        | dict.fromkeys([*own, *(f"{key}'s" for key in own if request.briefed)], taste.topic_word_bonus)
    )


def _related_words(model: LanguageModel, request: PoemRequest) -> list[str]:
    """Those that the model expects far more in a description of the topic than of anything, the closest first."""
    diction, prompts = request.language.diction, request.language.prompts

    def expected(subject: str) -> np.ndarray:
        network = copy(model.network)  # another poem may be using its cache
        logits = network.start(model.encode(prompts.RELATED_WORDS.format(subject)))[1]
        return np.asarray(logits - np.logaddexp.reduce(logits))

    here = expected(" ".join(request.topic.split()))
    lift = here - expected(prompts.ANY_TOPIC)
    tokens = (token for token in np.argsort(-(here + lift))[: 8 * RELATED].tolist() if lift[token] > RELATED_LIFT)
    words = dict.fromkeys(model.tokenizer.decode([token]).strip() for token in tokens)
    common = (word for word in words if diction.word_counts().get(word, 0) >= RELATED_COUNT)
    return [word for word in common if len(word) > 2 and word not in diction.SMALL_WORDS][:RELATED]
