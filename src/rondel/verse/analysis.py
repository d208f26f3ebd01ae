"""Find the form of a poem."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from rondel.form import Form, letters
from rondel.form.model import cut
from rondel.languages import Lexicon, language_of
from rondel.synthesis import infer_program
from rondel.verse.domain import require_words, verse_domain
from rondel.verse.echoes import echoes
from rondel.verse.naming import name_form
from rondel.verse.poem import Poem
from rondel.verse.relations import ECHOES, rhyme_kind

FREE_VERSE = "free-verse"


class Rhyme(NamedTuple):
    """Lines count from 1. `kind` is perfect, identical, or one of those that the language allows."""

    line: int
    answers: int
    kind: str


@dataclass(frozen=True)
class Analysis:
    """`name` is that of a named form, or empty. `word_stress` is `stress` for each line, cut by word."""

    poem: Poem
    form: Form
    name: str
    meter: str
    scheme: str
    schemes: list[str]
    stress: list[list[str]]
    word_stress: list[list[str]]
    rhymes: list[Rhyme]
    prototype_of: tuple[int, ...]
    optimal: bool

    @property
    def stanzas(self) -> list[list[str]]:
        return self.poem.stanzas

    @property
    def language(self) -> str:
        return self.poem.language

    @property
    def summary(self) -> str:
        return in_words(self.form, self.name, self.scheme, self.meter)

    def __str__(self) -> str:
        return self.summary

    def to_dict(self) -> dict[str, Any]:
        return replace(self.poem, form=self.form).to_dict() | {
            "name": self.name or None,
            "meter": self.meter,
            "scheme": self.scheme,
            "schemes": self.schemes,
            "stress": self.stress,
            "rhymes": [rhyme._asdict() for rhyme in self.rhymes],
            "prototype_of": self.prototype_of,
            "optimal": self.optimal,
        }


def analyze_poem(poem: Poem, lexicon: Lexicon, solver: str = "auto") -> Analysis:
    stanzas = poem.parts(lexicon)
    lines = [line for stanza in stanzas for line in stanza]
    language = language_of(lexicon.code)
    require_words(lines)
    heard = echoes(stanzas)
    scansion = language.scan(stanzas, rhymed=len({later for _, later in heard}) >= len(lines) / 5)
    program = infer_program(stanzas, verse_domain(lexicon), solver, heard)
    form = program.form.with_slots(
        replace(slot, traits=traits) for slot, traits in zip(program.form.slots, scansion.traits())
    )
    if poem.labels:
        form = replace(form, groups=tuple(replace(g, label=label) for g, label in zip(form.groups, poem.labels)))
    name, shape = name_form(lines, form, scansion.meters)
    schemes = scheme_of(form)
    # A sonnet typed as one block is still told in quatrains.
    scheme = map("".join, cut(schemes[0], shape)) if len(stanzas) == 1 else schemes
    return Analysis(
        poem=replace(poem, language=lexicon.code),
        form=replace(form, name=name),
        name=name,
        meter="syllabic" if name == "haiku" else str(scansion.prevailing or FREE_VERSE),
        scheme=" ".join(scheme),
        schemes=schemes,
        stress=[list(stanza) for stanza in cut([path.stress for path in scansion.paths], form.shape)],
        word_stress=[path.by_word for path in scansion.paths],
        rhymes=[
            Rhyme(at + 1, link.to + 1, rhyme_kind(lines[at], lines[link.to]))
            for at, slot in enumerate(form.slots)
            for link in slot.links
            if isinstance(link.to, int)
        ],
        prototype_of=program.prototype_of,
        optimal=program.optimal,
    )


def in_words(form: Form, name: str, scheme: str = "", meter: str = "") -> str:
    """Such as "ballad: ABCB DEFE in iambic tetrameter and trimeter". By default, its own scheme and commonest meter."""
    meters = Counter(str(slot.traits.get("meter", FREE_VERSE)) for slot in form.slots)
    scheme, meter = scheme or " ".join(scheme_of(form)), meter or meters.most_common(1)[0][0]
    scheme = scheme if len(scheme) <= 60 else scheme[:56].rpartition(" ")[0] + " ..."
    foot = meter.partition("-")[0] + "-"
    usual = [one for one, count in meters.items() if one.startswith(foot) and count > len(form) / 3]
    meter = foot + " and ".join(one.removeprefix(foot) for one in usual) if usual else meter
    if foot[0].isdigit() and len(counted := [one for one, count in meters.items() if count > len(form) / 4]) > 1:
        meter = " and ".join(counted).replace("-syllables ", " ")
    meter = "counted syllables" if name == "haiku" else "set patterns of stress" if foot == "stress-" else meter
    return f"{name}: " * bool(name) + f"{scheme.strip()} in {meter.replace('-', ' ')}"


def scheme_of(form: Form) -> list[str]:
    """A string of letters for each stanza. They run on through the poem, unless it has more rhymes than letters."""
    classes = form.classes(ECHOES)
    if len(set(classes)) > 26:
        return [letters(stanza) for stanza in cut(classes, form.shape)]
    return ["".join(stanza) for stanza in cut(letters(classes), form.shape)]
