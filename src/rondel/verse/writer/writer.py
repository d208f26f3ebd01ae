"""Put the model, the constraint and the search together."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rondel.decoding import Particle, search
from rondel.errors import RondelError
from rondel.form import Finding, Form, check
from rondel.form.model import cut
from rondel.runtime import LanguageModel
from rondel.verse.domain import verse_domain
from rondel.verse.lexicon import Lexicon
from rondel.verse.poem import Poem
from rondel.verse.words import split_words
from rondel.verse.writer.composition import Composition, lines_of
from rondel.verse.writer.constraint import State, VerseConstraint
from rondel.verse.writer.diction import BORROWED, EVERYDAY, LIGHT, with_inflections, word_weights
from rondel.verse.writer.endings import Endings
from rondel.verse.writer.guides import Guided, line_guides
from rondel.verse.writer.inclusion import Inclusion
from rondel.verse.writer.own_words import own_words
from rondel.verse.writer.plan import plan_lines
from rondel.verse.writer.prompt import Schooling, prompt_for, topic_bonuses
from rondel.verse.writer.spelling import Speller, tries
from rondel.verse.writer.vocabulary import standard_vocabulary

SHARPNESS = 1.5
CUTOFF = 1e-3
ATTEMPTS = 4


@dataclass(frozen=True)
class Request:
    """`draft` has the poet's text for each line of the form, or None where there is none.

    `words` are a style's own.
    """

    topic: str
    form: Form
    draft: Sequence[str | None]
    lexicon: Lexicon
    include: Sequence[str] = ()
    avoid: Sequence[str] = ()
    schooling: Schooling = "pretrained"
    words: Sequence[str] = ()
    voice: str = "modern"


class Writer:
    """Writes poems for one request. Making one refuses a request that cannot be met, and needs no model."""

    def __init__(self, request: Request) -> None:
        self._request = request
        lexicon = request.lexicon
        plans = plan_lines(request.form, request.draft, lexicon)
        self._avoid = with_inflections([word.key for text in request.avoid for word in split_words(text)])
        include = own_words(request.include, required=True)
        for word in include:
            if split_words(word)[0].key in self._avoid:
                raise RondelError(f"'{word}' is both to be included and to be avoided")
        given = [*own_words([request.topic, *(plan.given_word for plan in plans)]), *include, *request.words]
        self._vocabulary = standard_vocabulary().extended(given, lexicon)
        endings = Endings(plans, self._vocabulary, ~self._vocabulary.entries(self._avoid), lexicon)
        self._plans = endings.plans
        inclusion = Inclusion(include, own_words([request.topic]), self._plans, lexicon)
        self._quoted, self._title = prompt_for(request.schooling, request.voice, request.topic, request.form, self._plans[0].meter)
        self._composition = Composition(
            endings, self._vocabulary, lexicon, inclusion, request.form.prototypes, self._quoted
        )

    def prepare(self, model: LanguageModel) -> tuple[list[int], VerseConstraint]:
        """The prompt's tokens, and the constraint in the model's tokens."""
        speller = Speller(model)
        prompt = [*model.encode(self._quoted + self._title), *speller.tokens("\n\n") * bool(self._title)]
        if len(prompt) + 1.5 * self._composition.total > model.window:
            raise RondelError(f"this poem is too long for the model, which holds {model.window} tokens")
        borrowed = with_inflections({word.key for word in split_words(self._quoted)} - LIGHT - EVERYDAY)
        bonuses = dict.fromkeys(borrowed, -BORROWED) | topic_bonuses(
            model, self._request.schooling, self._request.topic
        )
        weights = word_weights(self._vocabulary, bonuses, self._avoid)
        if not all(plan.meter.foot for plan in self._plans):  # with no beat to lead them, readers do not elide
            weights[self._vocabulary.elided] = 0
        return prompt, VerseConstraint(self._composition, tries(model, speller, self._vocabulary), speller, weights)

    def write(
        self,
        model: LanguageModel,
        seeds: Sequence[int],
        particles: int,
        progress: Callable[[float], None] | None = None,
    ) -> list[Poem]:
        """A different poem for each seed, the best first. `progress` is told the share that is done."""
        prompt, constraint = self.prepare(model)
        network, guides, guided = model.network, line_guides(self._request.form), Guided(model.network, model.size)

        def show(state: State, token: int) -> int:
            line, left = constraint.place(state)
            return guided.pack(token, guides[line].rows(left)) if network is guided else token

        if self._request.schooling == "voiced":
            network = guided
            prompt[-1] = show(constraint.start(), prompt[-1])
        poems: list[Poem] = []

        def report(reached: int) -> None:
            if progress:
                progress((len(poems) + reached / self._composition.total) / len(seeds))

        def candidates(seed: int) -> Iterator[Particle[State]]:
            rng = np.random.default_rng(seed)
            for attempt in range(ATTEMPTS):
                cutoff = CUTOFF if attempt < 2 else 0.0
                width = particles * (1 + attempt)
                found = search(
                    network,
                    prompt,
                    constraint,
                    rng,
                    particles=width,
                    sharpness=SHARPNESS,
                    cutoff=cutoff,
                    show=show,
                    on_step=report,
                )
                yield from sorted(found, key=lambda particle: -particle.score)

        for seed in seeds:
            seen = [self._words(poem) for poem in poems]
            accepted = filter(None, (self._accept(particle, seed) for particle in candidates(seed)))
            poem = next((poem for poem in accepted if self._words(poem) not in seen), None)
            if poem is None:
                what = f"only {len(poems)} different poems" if poems else "no poem"
                raise RondelError(f"the search found {what} in this form; loosen the form, or try another seed")
            poems.append(poem)
        return sorted(poems, key=lambda poem: -(poem.score or 0))

    def _words(self, poem: Poem) -> list[str]:
        return [word.key for line in poem.lines for word in split_words(line)]

    def _accept(self, particle: Particle[State], seed: int) -> Poem | None:
        """The particle's poem, if `check` finds no fault in it that is the writer's."""
        assert particle.state.finished is not None
        request = self._request
        form = request.form
        stanzas = [list(stanza) for stanza in cut(lines_of(particle.state.finished), form.shape)]
        labels = tuple(group.label for group in form.groups)
        score = round(particle.score / self._composition.total, 3)
        poem = Poem(stanzas, request.topic, labels if any(labels) else (), form, seed, score)
        alone = all(plan.draft is None and not plan.given_rhymes for plan in self._plans)
        faults = check(poem.parts(request.lexicon), form, verse_domain(request.lexicon), strict=alone).faults
        if any(alone or not self._poets(fault) for fault in faults):
            return None
        return replace(poem, notes=tuple(fault.message for fault in faults))

    def _poets(self, fault: Finding) -> bool:
        """Whether words that the poet gave could be the cause."""
        if fault.number is None:
            return True
        plan = self._plans[fault.number - 1]
        if plan.draft is not None or plan.copy_of is not None:
            return True
        return fault.rule != "meter" and len(plan.given_rhymes) > 1
