"""Which language model a request means, and what that model understands."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rondel.errors import require
from rondel.files import StrPath
from rondel.style import ADAPTER, GENERATOR, Style

if TYPE_CHECKING:
    from rondel.models.load import LanguageModel

DATA = Path(__file__).parent / "data"
DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M"
BEST_MODEL = "HuggingFaceTB/SmolLM2-1.7B"
MULTILINGUAL_MODEL = "HuggingFaceTB/SmolLM3-3B"
SHIPPED_ADAPTERS = {name: DATA / "adapters" / Path(name).name for name in (DEFAULT_MODEL, BEST_MODEL)}
BRIEF_ADAPTERS = {name: path.with_name(f"{path.name}-briefs") for name, path in SHIPPED_ADAPTERS.items()}
JUDGE = "judge.safetensors"  # in an adapter's folder
MULTILINGUAL_JUDGE = DATA / f"{Path(MULTILINGUAL_MODEL).name}-{JUDGE}"


class Effort(NamedTuple):
    """The model and the particles for a bare title, and for a brief. `budget` is the lines to search for a brief."""

    model: str
    particles: int
    brief_model: str
    brief_particles: int
    budget: int


EFFORTS = {
    "fast": Effort(DEFAULT_MODEL, 6, DEFAULT_MODEL, 8, 0),
    "normal": Effort(DEFAULT_MODEL, 16, BEST_MODEL, 12, 8),
    "best": Effort(BEST_MODEL, 48, BEST_MODEL, 24, 24),
}
WIDEST_ON_BEST = 16  # particles, for a bare title


@dataclass(frozen=True)
class Profile:
    """By default, a model as it was published, which must be shown an example of what to write.

    `learned` is a style's adapter, or with no `model` its generator. A model that knows `voices` has an adapter that
    ships: it needs no example, and writes about its title. One that knows `guides` is told its place in the form with
    each token, and one that knows `notes` needs no example of the rows that tell it what a line is to say. A generator
    has read nothing but lines of verse, so it takes no `prompts`. `brief_model` is another model that writes to briefs.
    A `multilingual` one writes a language other than English.
    """

    model: str
    learned: Path | None = None
    prompts: bool = True
    voices: bool = False
    guides: bool = False
    notes: bool = False
    brief_model: str = ""
    multilingual: bool = False

    @property
    def own_voice(self) -> bool:
        return self.learned is not None

    @property
    def adapter(self) -> Path | None:
        return (BRIEF_ADAPTERS if self.notes else SHIPPED_ADAPTERS)[self.model] if self.voices else self.learned

    @property
    def judge(self) -> Path | None:
        """The weights of a judge that was fitted to this model and adapter."""
        if self.multilingual and self.model == MULTILINGUAL_MODEL:
            return MULTILINGUAL_JUDGE
        return path if self.notes and (path := BRIEF_ADAPTERS[self.model] / JUDGE).exists() else None

    def particles(self, effort: str, briefed: bool = False) -> int:
        if briefed:
            return EFFORTS[effort].brief_particles * (2 if self.multilingual and self.judge else 1)
        if self.model == MULTILINGUAL_MODEL:
            return EFFORTS[effort].brief_particles
        return min(EFFORTS[effort].particles, WIDEST_ON_BEST) if self.model == BEST_MODEL else EFFORTS[effort].particles

    def budget(self, effort: str) -> int:
        """The multilingual model's calls are dear, so it searches once, with twice the particles for a brief."""
        return 0 if self.multilingual else EFFORTS[effort].budget

    def for_briefs(self) -> "Profile":
        return replace(self, model=self.brief_model or self.model, notes=self.voices)

    def load(self) -> "LanguageModel":
        return _loaded(self.model, self.adapter)


def choose_profile(style: Style | None, model: StrPath | None, effort: str = "normal", verse: bool = True) -> Profile:
    """The adapters that ship are only for `verse`."""
    require(effort in EFFORTS, f"the effort must be one of {', '.join(EFFORTS)}")
    own = style.manifest.model if style else DEFAULT_MODEL
    if style and (generator := style.holds(GENERATOR)):
        require(model is None, f"the style {style.path} has a network of its own, and cannot be used with --model")
        return Profile("", generator, prompts=False)
    if style and (adapter := style.holds(ADAPTER)):
        same = model is None or own in (str(model), str(Path(model).resolve()))
        require(same, f"the style {style.path} was trained on {own}, and cannot be used with another model")
        return Profile(own, adapter)
    free = not model and own == DEFAULT_MODEL  # for the effort to choose
    name = EFFORTS[effort].model if free else str(model or own)
    adapted = verse and name in SHIPPED_ADAPTERS
    return Profile(name, voices=adapted, guides=adapted, brief_model=EFFORTS[effort].brief_model if free else "")


def multilingual_profile(model: StrPath | None, effort: str = "normal") -> Profile:
    """For a language other than English, in which no adapter ships."""
    return replace(choose_profile(None, model or MULTILINGUAL_MODEL, effort, verse=False), multilingual=True)


@lru_cache(maxsize=2)  # a studio goes back and forth between writing and mending
def _loaded(model: str, adapter: Path | None) -> "LanguageModel":
    from rondel.models.generator import load_generator
    from rondel.models.load import load_model

    return load_generator(adapter.parent) if adapter and not model else load_model(model, adapter)
