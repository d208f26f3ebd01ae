"""All that is asked of a writer of poems, as one value that can be sent to another machine."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from rondel.form import Form, Revision, plan_revision
from rondel.languages import Language, Lexicon, Line, language_of
from rondel.languages.meter import DEFAULT_METER, parse_meter
from rondel.models.profile import Profile
from rondel.style import PRIOR, Style
from rondel.verse.domain import in_language, verse_domain, verse_form
from rondel.verse.facts import Fact, roomy_scheme
from rondel.verse.poem import GAP, Poem
from rondel.verse.sampling import SHIPPED_PRIOR, sampled_forms
from rondel.verse.taste import Taste
from rondel.writers import prior_for

LONG = 12  # lines


class Drafter(NamedTuple):
    """An OpenAI-compatible server, and the name of a model that it has."""

    url: str
    model: str


@dataclass(frozen=True)
class PoemRequest:
    """With no `form`, each poem has one drawn from the prior, in `meter` if that is given.

    `draft` is the poet's text for each line of the form, and `rewrite` the choices of lines to write, as a `Revision`
    has them; `instead` is another choice that would do as well as the first. The poems must differ from those in
    `unlike`. `say` has facts, and `spans` the lines that are to say each of all the `facts`, once those are planned.
    """

    lexicon: Lexicon
    profile: Profile
    topic: str = ""
    form: Form | None = None
    meter: str | None = None
    draft: Sequence[str] = ()
    rewrite: Sequence[frozenset[int]] = ()
    include: Sequence[str] = ()
    avoid: Sequence[str] = ()
    unlike: Sequence[Poem] = ()
    voice: str | None = None
    style: Style | None = None
    effort: str = "normal"
    particles: int | None = None
    taste: Taste = Taste()  # noqa: RUF009
    cluster: str | None = None
    say: Sequence[str] = ()
    spans: Sequence[Sequence[int]] = ()
    instead: frozenset[int] = frozenset()
    drafter: Drafter | None = None
    strict: bool = False  # whether the poet's own lines may take no licence

    @property
    def language(self) -> Language:
        return language_of(self.lexicon.code)

    @property
    def title(self) -> str:
        """The topic, less any facts in it."""
        return self.language.facts.in_topic(self.topic)[0]

    @property
    def facts(self) -> list[str]:
        texts = [*self.language.facts.in_topic(self.topic)[1], *self.say]
        return list({Line(text, self.lexicon).keys: text for text in texts}.values())

    @property
    def mended(self) -> dict[int, str]:
        """The poet's whole lines that are to be rewritten, by index."""
        rewritten = ((at, text) for at, text in enumerate(self.draft) if at in self.rewrite[0])
        return {at: text for at, text in rewritten if not GAP.search(text) and Line(text, self.lexicon).keys}

    @property
    def briefed(self) -> bool:
        """Whether some lines have something given to say."""
        return bool(self.facts or self.mended)

    @property
    def width(self) -> int:
        """The search's particles. A long poem to a brief has a quarter fewer, as its model is slow."""
        usual = self.profile.particles(self.effort, self.briefed)
        return self.particles or usual - usual // 4 * (bool(self.facts) and len(self.form or ()) > LONG)

    @property
    def avoided(self) -> set[str]:
        return self.language.diction.with_inflections(Line(" ".join(self.avoid), self.lexicon).keys)

    @property
    def kept(self) -> list[str | None]:
        """What stays of each line: its text, its text with gaps, or None."""
        return [
            text if at not in self.rewrite[0] or (GAP.search(text) and not GAP.fullmatch(text.strip())) else None
            for at, text in enumerate(self.draft)
        ] or [None] * len(self.form or ())

    def with_draft(
        self, draft: Sequence[str], locked: Collection[int], unwanted: Collection[int] = ()
    ) -> "PoemRequest":
        """To write the draft's gaps, and unlocked lines that are `unwanted`, break the form or have a word to avoid."""
        assert self.form
        lines, avoided = [None if GAP.search(text) else Line(text, self.lexicon) for text in draft], self.avoided
        unwanted = [at for at, line in enumerate(lines) if line and (at in unwanted or avoided & set(line.keys))]
        plan = partial(
            plan_revision, lines, self.form, verse_domain(self.lexicon), locked, unwanted, strict=self.strict
        )
        revision, other = plan(), plan(earlier=True).choices[0]
        rivals = other != revision.choices[0] and len(other) <= len(revision.choices[0])
        return replace(self.revising(draft, revision), instead=other if rivals else frozenset())

    def revising(self, draft: Sequence[str], revision: Revision) -> "PoemRequest":
        return replace(self, draft=draft, form=revision.form, rewrite=revision.choices)

    def attempts(self, seed: int, prior: str = PRIOR) -> Iterator["PoemRequest"]:
        """Requests to try in turn: each with a form that is drawn, or with more of the draft to rewrite."""
        if self.form:
            form = in_language(self.form, self.language)
            return (replace(self, form=form, rewrite=self.rewrite[at:]) for at in range(len(self.rewrite) or 1))
        if self.say:
            length = min(len(parse_meter(name).patterns()[0]) for name in (self.meter or str(DEFAULT_METER)).split(","))
            scheme = roomy_scheme([Fact(text, self.lexicon) for text in self.facts], length)
            return iter([replace(self, form=in_language(verse_form(scheme, self.meter), self.language))])
        forms = sampled_forms(prior_for("verse", self.style, SHIPPED_PRIOR, prior), seed, self.meter, self.lexicon.code)
        return (replace(self, form=form) for form in forms)
