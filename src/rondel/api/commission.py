"""All that is asked of Rondel's writer of poems, in a shape that can be sent to another machine."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from rondel.api.language import choose_language
from rondel.api.options import first_written
from rondel.api.styles import choose_writer
from rondel.files import StrPath
from rondel.form import Form
from rondel.languages.en.lexicon import Lexicon
from rondel.parallel import Progress, in_order, side_by_side
from rondel.research.names import DEFAULT
from rondel.verse.poem import Poem
from rondel.verse.sampling import SHIPPED_PRIOR, sampled_forms
from rondel.verse.writer import Request, Writer
from rondel.verse.writer.writer import words_of

if TYPE_CHECKING:
    from rondel.prior import Prior

OnLines = Callable[[list[list[str]]], None]


@dataclass(frozen=True)
class Commission:
    """With no `form`, each poem has one drawn from the prior, in `meter` if that is given."""

    topic: str
    form: Form | None
    meter: str | None
    draft: Sequence[str | None] | None
    lexicon: Lexicon
    include: Sequence[str]
    avoid: Sequence[str]
    voice: str | None
    style: StrPath | None
    model: StrPath | None
    effort: str
    particles: int

    def forms(self, prior: "Prior", seed: int) -> Iterator[Form]:
        return iter([self.form]) if self.form else sampled_forms(prior, seed, self.meter)

    def write(
        self, seeds: Sequence[int], progress: Progress | None = None, on_lines: OnLines | None = None,
        unlike: Sequence[Poem] = (),
    ) -> list[Poem]:  # fmt: skip
        """A poem for each seed, in their order. Those in one form all differ, and differ from those `unlike`."""
        choice = choose_writer("verse", self.style, DEFAULT)
        language = choose_language(choice.style, self.model, self.effort)
        words = choice.style.manifest.words if choice.style else []

        def prepared(form: Form) -> Writer:
            draft, asked = self.draft or [None] * len(form), (self.include, self.avoid)
            return Writer(Request(self.topic, form, draft, self.lexicon, *asked, language.schooling, words, self.voice))

        if self.form:
            writer = prepared(self.form)  # which refuses a bad request before the model loads
            return writer.write(
                language.load().for_pieces(len(seeds)), seeds, self.particles, progress, on_lines, unlike
            )
        prior = choice.prior(SHIPPED_PRIOR)
        first_written(self.forms(prior, seeds[0]), lambda form, _: prepared(form), seeds[0])
        model = language.load().for_pieces(len(seeds))  # here, so that its faults are not taken for a form's

        def in_own_form(seed: int, report: Progress) -> Poem:
            def write(form: Form, seed: int) -> Poem:
                return prepared(form).write(model, [seed], self.particles, report, None if seeds[1:] else on_lines)[0]

            return first_written(self.forms(prior, seed), write, seed)

        return list(side_by_side(in_own_form, seeds, progress))

    def write_on(self, cluster: str, seeds: Sequence[int], progress: Progress | None) -> list[Poem]:
        """The same poems, from a Dask cluster."""
        poems: list[Poem] = []
        for seed, (poem,) in zip(seeds, in_order(self.write, ([seed] for seed in seeds), cluster, batch=1)):
            if self.form and words_of(poem) in map(words_of, poems):
                ((poem,),) = in_order(partial(self.write, unlike=poems), iter([[seed]]), cluster)
            poems.append(poem)
            if progress:
                progress(len(poems) / len(seeds))
        return poems
