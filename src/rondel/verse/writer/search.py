"""Put the model, the constraint and the search together, for one form."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise

from safetensors.numpy import load_file

from rondel.decoding import Particle
from rondel.decoding.search import Kinds
from rondel.errors import RondelError, require
from rondel.form import Finding, check
from rondel.form.model import cut
from rondel.languages import Line
from rondel.models.load import LanguageModel
from rondel.parallel import Progress, side_by_side
from rondel.verse.domain import verse_domain
from rondel.verse.poem import Poem
from rondel.verse.request import PoemRequest
from rondel.verse.taste import TYPICAL
from rondel.verse.writer.composition import Composition
from rondel.verse.writer.constraint import VerseConstraint, VerseState
from rondel.verse.writer.diction import word_weights
from rondel.verse.writer.endings import Endings
from rondel.verse.writer.guides import Guided, line_guides
from rondel.verse.writer.inclusion import Inclusion
from rondel.verse.writer.judge import Judge
from rondel.verse.writer.notes import Noted
from rondel.verse.writer.passages import PASSAGE, RECALLED, TEMPERATURE, Passages, passage_ends, settled
from rondel.verse.writer.plan import plan_lines
from rondel.verse.writer.prompt import Prompt, word_bonuses
from rondel.verse.writer.prose import WithProse
from rondel.verse.writer.recital import recital_test
from rondel.verse.writer.spelling import Speller, tries
from rondel.verse.writer.vocabulary import standard_vocabulary
from rondel.writers import Listener

TOKENS_A_SYLLABLE = 1.5  # more than nearly any poem needs

Judged = tuple[Poem, Sequence[float]]  # a poem, and the chance that each line is faulty, if there is a judge


class PoemSearch:
    """Making one needs no model, and refuses a request that cannot be met. The request must have a form."""

    def __init__(self, request: PoemRequest) -> None:
        assert request.form
        self._form, asked = request.form, request.topic.strip() or request.say or request.draft
        # With no topic to tell them apart, a style's likeliest poems are all alike, so its typical ones are sought.
        self._typical = request.profile.own_voice and request.profile.prompts and not asked
        self.request = request = replace(request, taste=TYPICAL) if self._typical else request
        lexicon, own_words = request.lexicon, request.language.diction.own_words
        plans = plan_lines(self._form, request.kept, lexicon)
        include = own_words(request.include, required=True)
        for word in include:
            both = Line(word, lexicon).keys[0] in request.avoided
            require(not both, f"'{word}' is both to be included and to be avoided")
        given = own_words([request.topic, *(plan.given_word for plan in plans)]) + include
        spellings = request.language.facts.spellings
        named = spellings([request.title]) if request.briefed else own_words([request.topic])
        given += spellings([request.title, *request.facts, *request.mended.values()]) if request.briefed else []
        given += request.style.manifest.words if request.style else []
        self._vocabulary = standard_vocabulary(lexicon.code, lexicon.accent).extended(given, lexicon)
        endings = Endings(plans, self._vocabulary, request)
        self._plans = endings.plans
        inclusion = Inclusion(include, named, self._plans, request)
        self._prompt = Prompt(request, self._plans[0].meter)
        self._composition = Composition(endings, self._vocabulary, inclusion, self._prompt, request)

    def prepare(self, model: LanguageModel) -> Passages:
        """The prompt and the constraint in the model's tokens, ready to be searched."""
        request, taste = self.request, self.request.taste
        speller, prompt = Speller(model), self._prompt.tokens(model)
        ends = passage_ends(self._form.shape, [plan.given for plan in self._plans])
        if request.facts and not any(request.kept):  # so that each part can be searched again by itself
            ends = sorted({*ends, *self._composition.closures()})
        recalled = PASSAGE if request.facts else RECALLED
        longest = max(end - max(start - recalled, 0) for start, end in pairwise([0, *ends]))
        briefing = self._composition.briefing
        told = briefing.notes if request.profile.prompts else {}
        notes = {at: speller.tokens(f"{note}\n", True) for at, note in told.items()}
        if (
            len(prompt)
            + sum(map(len, notes.values()))
            + TOKENS_A_SYLLABLE * self._composition.total * longest / len(self._plans)
            > model.window
        ):
            raise RondelError(f"this poem is too long for the model, which holds {model.window} tokens")
        rarity = taste.briefed_rarity_bonus if request.briefed else taste.rarity_bonus
        bonuses = word_bonuses(model, request, self._prompt)
        weights = word_weights(self._vocabulary, bonuses, request.avoided, request.language.diction, taste, rarity)
        if any(
            plan.meter.pattern or not plan.meter.foot for plan in self._plans
        ):  # with no steady beat, readers do not elide
            weights[self._vocabulary.elided] = 0
        spellings = tries(model, speller, self._vocabulary, request.lexicon, taste)
        constraint = VerseConstraint(self._composition, spellings, speller, weights)
        recites = recital_test(model.tokenizer)

        def veto(before: VerseState, particle: Particle[VerseState]) -> bool:
            at = len(before.position.done)  # a line that follows its note is no surprise, and no recital either
            return self._plans[at].free and not briefing.has_errand(at) and recites(particle.tokens, particle.surprises)

        def open_rhymes(state: VerseState, token: int, progress: int) -> Kinds:
            return self._composition.open_rhymes(state.position, token, progress)

        passages = Passages(
            model.network, prompt, constraint, lambda state, token: token, ends, self._composition.bound_ends(), veto,
            request.language.diction.COMMONEST_OPENING, 1.0 if self._typical else TEMPERATURE,
            open_rhymes if request.briefed else None, recalled,
        )  # fmt: skip
        guided = self._guided(passages, model) if request.profile.guides else passages
        noted = self._noted(guided, model, notes) if notes else guided
        if (fitted := request.profile.judge) and (notes or request.profile.multilingual):
            judge = Judge(load_file(fitted)["weights"], speller, taste.doubted_line)
            return replace(
                noted, judge=judge, budget=0 if any(request.kept) else request.profile.budget(request.effort)
            )
        return self._with_prose(noted, model) if notes else noted

    def _guided(self, passages: Passages, model: LanguageModel) -> Passages:
        guides = line_guides(self._form, (plan.meter for plan in self._plans))
        guided = Guided(model.network, model.size)

        def show(state: VerseState, token: int) -> int:
            line, left = passages.constraint.place(state)
            return guided.pack(token, guides[line].rows(left))

        return replace(passages, network=guided, show=show)

    def _noted(self, passages: Passages, model: LanguageModel, notes: Mapping[int, Sequence[int]]) -> Passages:
        """The token that ends a note's row is shown as the break before it was."""
        speller, noted = Speller(model), Noted(passages.network, {at: note[:-1] for at, note in notes.items()})

        def show(state: VerseState, token: int) -> int:
            shown, at = passages.show(state, token), len(state.position.done)
            due = at in notes and speller.breaks(token) and not state.finished
            return noted.before(at, shown, passages.show(state, notes[at][-1])) if due else shown

        return replace(passages, network=noted, show=show)

    def _with_prose(self, passages: Passages, model: LanguageModel) -> Passages:
        request = self.request
        told = [*map(request.language.facts.as_sentence, request.facts), *(request.draft if request.mended else ())]
        both = WithProse(passages.network, model, request.language.prompts.as_prose(request.title, told))

        def show(state: VerseState, token: int) -> int:
            return both.pack(token, passages.show(state, token), passages.constraint.place(state)[1])

        return replace(passages, network=both, show=show)

    def write(self, model: LanguageModel, seeds: Sequence[int], listener: Listener) -> list[Poem]:
        """A poem for each seed, each different from the others."""
        return [poem for poem, _ in self.judged(model, seeds, listener)]

    def judged(self, model: LanguageModel, seeds: Sequence[int], listener: Listener) -> list[Judged]:
        request, on_lines = self.request, listener.on_lines if len(seeds) == 1 else None
        passages, shown = self.prepare(model), list[str]()

        def first(seed: int, tell: Progress) -> Iterator[Judged]:
            furthest = 0

            def report(reached: int, states: Iterable[VerseState]) -> None:
                nonlocal furthest
                tell((furthest := max(furthest, reached)) / self._composition.total)
                if on_lines and (lines := settled(states)) != shown:
                    shown[:] = lines
                    on_lines(self._stanzas(lines))

            own = replace(passages, prompt=self._prompt.tokens(model, seed))
            found = own.candidates(seed, request.width, report)
            accepted = ((poem, doubts) for lines, score, doubts in found if (poem := self.accept(lines, score, seed)))
            return chain(list(islice(accepted, 1)), accepted)

        poems: list[Judged] = []
        for accepted in side_by_side(first, seeds, listener.progress):
            seen = [poem.keys(request.lexicon) for poem in (*request.unlike, *(poem for poem, _ in poems))]
            new = next((one for one in accepted if one[0].keys(request.lexicon) not in seen), None)
            if new is None:
                what = f"only {len(seen)} different poems" if seen else "no poem"
                raise RondelError(f"the search found {what} in this form; loosen the form, or try another seed")
            poems.append(new)
        if on_lines:
            on_lines(poems[0][0].stanzas)
        return poems

    def accept(self, lines: Sequence[str], score: float, seed: int) -> Poem | None:
        """The poem, if `check` finds no fault in it that is the writer's."""
        request, form = self.request, self._form
        labels = tuple(group.label for group in form.groups)
        score = round(score / self._composition.total, 3)
        poem = Poem(self._stanzas(lines), request.topic, labels if any(labels) else (), form, seed, score)
        poem = replace(poem, language=request.lexicon.code)
        alone = all(plan.draft is None and not plan.given_rhymes for plan in self._plans)
        faults = check(
            poem.parts(request.lexicon), form, verse_domain(request.lexicon), strict=alone or request.strict
        ).faults
        if any(alone or not self._poets(fault) for fault in faults):
            return None
        return replace(poem, notes=tuple(fault.message for fault in faults))

    def _stanzas(self, lines: Sequence[str]) -> list[list[str]]:
        return [list(stanza) for stanza in cut(lines, self._form.shape) if stanza]

    def _poets(self, fault: Finding) -> bool:
        """Whether words that the poet gave could be the cause."""
        if fault.number is None:
            return True
        plan = self._plans[fault.number - 1]
        return not plan.free or (fault.rule != "meter" and len(plan.given_rhymes) > 1)
