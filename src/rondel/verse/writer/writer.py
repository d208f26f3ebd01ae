"""Put the model, the constraint and the search together."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise

from rondel.decoding import Particle
from rondel.errors import RondelError
from rondel.form import Finding, Form, check
from rondel.form.model import cut
from rondel.languages.en.lexicon import Lexicon
from rondel.languages.en.words import split_words
from rondel.models import LanguageModel
from rondel.parallel import Progress, side_by_side
from rondel.verse.domain import verse_domain
from rondel.verse.poem import Poem
from rondel.verse.voices import voice_for
from rondel.verse.writer.composition import Composition
from rondel.verse.writer.constraint import State, VerseConstraint
from rondel.verse.writer.diction import BORROWED, EVERYDAY, LIGHT, TYPICAL, VIVID, with_inflections, word_weights
from rondel.verse.writer.endings import Endings
from rondel.verse.writer.guides import Guided, line_guides
from rondel.verse.writer.inclusion import Inclusion
from rondel.verse.writer.own_words import own_words
from rondel.verse.writer.passages import RECALLED, TEMPERATURE, Passages, passage_ends, settled
from rondel.verse.writer.plan import plan_lines
from rondel.verse.writer.prompt import Schooling, prompt_for, subject_for, subject_in, topic_bonuses
from rondel.verse.writer.recital import recital_test
from rondel.verse.writer.spelling import Speller, tries
from rondel.verse.writer.vocabulary import standard_vocabulary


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
    voice: str | None = None


def words_of(poem: Poem) -> list[str]:
    return [word.key for line in poem.lines for word in split_words(line)]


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
        self._voice = request.voice or voice_for(request.topic, request.form)
        self._subject = request.topic.strip() or (subject_in(request.draft) if request.schooling == "voiced" else "")
        self._quoted, self._title = self._prompt(self._subject)
        self._composition = Composition(
            endings, self._vocabulary, lexicon, inclusion, request.form.prototypes, self._quoted, self._title
        )

    def prepare(self, model: LanguageModel) -> Passages:
        """The prompt and the constraint in the model's tokens, ready to be searched."""
        speller = Speller(model)
        prompt = self._tokens(model, self._subject)
        ends = passage_ends(self._request.form.shape, [plan.kept or plan.copy_of is not None for plan in self._plans])
        longest = max(end - max(start - RECALLED, 0) for start, end in pairwise([0, *ends]))
        if len(prompt) + 1.5 * self._composition.total * longest / len(self._plans) > model.window:
            raise RondelError(f"this poem is too long for the model, which holds {model.window} tokens")
        example = self._quoted.partition("\n\n")[2]  # after the heading
        borrowed = with_inflections({word.key for word in split_words(example)} - LIGHT - EVERYDAY)
        bonuses = dict.fromkeys(borrowed, -BORROWED) | topic_bonuses(
            model, self._request.schooling, self._request.topic
        )
        # With no topic to tell them apart, a style's likeliest poems are all alike, so its typical ones are sought.
        typical = self._request.schooling == "adapted" and not self._subject
        weights = word_weights(self._vocabulary, bonuses, self._avoid, TYPICAL if typical else VIVID)
        if not all(plan.meter.foot for plan in self._plans):  # with no beat to lead them, readers do not elide
            weights[self._vocabulary.elided] = 0
        constraint = VerseConstraint(self._composition, tries(model, speller, self._vocabulary), speller, weights)
        recites = recital_test(model.tokenizer)

        def veto(before: State, particle: Particle[State]) -> bool:
            return self._plans[len(before.spot.done)].free and recites(particle.tokens, particle.surprises)

        places = ends, self._composition.bound_ends(), veto
        if self._request.schooling != "voiced":
            return Passages(
                model.network, prompt, constraint, lambda state, token: token, *places, 1.0 if typical else TEMPERATURE
            )
        guides = line_guides(self._request.form, (plan.meter for plan in self._plans))
        guided = Guided(model.network, model.size)

        def show(state: State, token: int) -> int:
            line, left = constraint.place(state)
            return guided.pack(token, guides[line].rows(left))

        return Passages(guided, prompt, constraint, show, *places)

    def write(
        self,
        model: LanguageModel,
        seeds: Sequence[int],
        particles: int,
        progress: Progress | None = None,
        on_lines: Callable[[list[list[str]]], None] | None = None,
        unlike: Sequence[Poem] = (),
    ) -> list[Poem]:
        """A poem for each seed, different from the others and from those `unlike`.

        `progress` is told the share that is done, and `on_lines` the stanzas of a single poem as far as it is settled.
        """
        passages, shown = self.prepare(model), list[str]()

        def first(seed: int, tell: Progress) -> Iterator[Poem]:
            def report(reached: int, states: Iterable[State]) -> None:
                tell(reached / self._composition.total)
                if on_lines and len(seeds) == 1 and (lines := settled(states)) != shown:
                    shown[:] = lines
                    on_lines(self._stanzas(lines))

            aimless = self._request.schooling == "voiced" and not self._subject
            prompt = self._tokens(model, subject_for(seed)) if aimless else passages.prompt
            found = replace(passages, prompt=prompt).candidates(seed, particles, report)
            accepted = filter(None, (self._accept(lines, score, seed) for lines, score in found))
            return chain(list(islice(accepted, 1)), accepted)

        poems: list[Poem] = []
        for accepted in side_by_side(first, seeds, progress):
            seen = [words_of(poem) for poem in (*unlike, *poems)]
            poem = next((poem for poem in accepted if words_of(poem) not in seen), None)
            if poem is None:
                what = f"only {len(seen)} different poems" if seen else "no poem"
                raise RondelError(f"the search found {what} in this form; loosen the form, or try another seed")
            poems.append(poem)
        if on_lines and len(seeds) == 1:
            on_lines(poems[0].stanzas)
        return poems

    def _prompt(self, subject: str) -> tuple[str, str]:
        return prompt_for(self._request.schooling, self._voice, subject, self._request.form, self._plans[0].meter)

    def _tokens(self, model: LanguageModel, subject: str) -> list[int]:
        quoted, title = self._prompt(subject)
        return [*model.encode(quoted + title), *Speller(model).tokens("\n\n") * bool(title)]

    def _stanzas(self, lines: Sequence[str]) -> list[list[str]]:
        return [list(stanza) for stanza in cut(lines, self._request.form.shape) if stanza]

    def _accept(self, lines: Sequence[str], score: float, seed: int) -> Poem | None:
        """The poem, if `check` finds no fault in it that is the writer's."""
        request = self._request
        form = request.form
        labels = tuple(group.label for group in form.groups)
        score = round(score / self._composition.total, 3)
        poem = Poem(self._stanzas(lines), request.topic, labels if any(labels) else (), form, seed, score)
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
