"""Which language model a request means, and what that model understands."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from rondel.errors import require
from rondel.files import StrPath
from rondel.style import ADAPTER, GENERATOR, Style

if TYPE_CHECKING:
    from rondel.models.load import LanguageModel

DATA = Path(__file__).parent / "data"
DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M"
BEST_MODEL = "HuggingFaceTB/SmolLM2-1.7B"
SHIPPED_ADAPTERS = {name: DATA / "adapters" / Path(name).name for name in (DEFAULT_MODEL, BEST_MODEL)}
BRIEF_ADAPTERS = {DEFAULT_MODEL: DATA / "adapters" / "SmolLM2-360M-briefs"}
PARTICLES = {"fast": 6, "normal": 16, "best": 48}  # by effort, where that does not buy a larger model


@dataclass(frozen=True)
class Profile:
    """By default, a model as it was published, which must be shown an example of what to write.

    `learned` is a style's adapter, or with no `model` its generator. A model that knows `voices` has an adapter that
    ships: it needs no example, and writes about its title. One that knows `guides` is told its place in the form with
    each token, and one that knows `notes` needs no example of the rows that tell it what a line is to say. A generator
    has read nothing but lines of verse, so it takes no `prompts`.
    """

    model: str
    learned: Path | None = None
    prompts: bool = True
    voices: bool = False
    guides: bool = False
    notes: bool = False

    @property
    def own_voice(self) -> bool:
        return self.learned is not None

    def particles(self, effort: str) -> int:
        return min(PARTICLES[effort], PARTICLES["normal"]) if self.model == BEST_MODEL else PARTICLES[effort]

    def for_briefs(self) -> "Profile":
        return replace(self, notes=self.voices and self.model in BRIEF_ADAPTERS)

    def load(self) -> "LanguageModel":
        return _loaded(self)


def choose_profile(style: Style | None, model: StrPath | None, effort: str = "normal", verse: bool = True) -> Profile:
    """The adapters that ship are only for `verse`."""
    require(effort in PARTICLES, f"the effort must be one of {', '.join(PARTICLES)}")
    own = style.manifest.model if style else DEFAULT_MODEL
    if style and (generator := style.holds(GENERATOR)):
        require(model is None, f"the style {style.path} has a network of its own, and cannot be used with --model")
        return Profile("", generator, prompts=False)
    if style and (adapter := style.holds(ADAPTER)):
        same = model is None or own in (str(model), str(Path(model).resolve()))
        require(same, f"the style {style.path} was trained on {own}, and cannot be used with another model")
        return Profile(own, adapter)
    name = str(model or (BEST_MODEL if effort == "best" and own == DEFAULT_MODEL else own))
    adapted = verse and name in SHIPPED_ADAPTERS
    return Profile(name, voices=adapted, guides=adapted)


@lru_cache(maxsize=2)  # a studio goes back and forth between writing and mending
def _loaded(profile: Profile) -> "LanguageModel":
    from rondel.models.generator import load_generator
    from rondel.models.load import load_model

    if profile.learned and not profile.model:
        return load_generator(profile.learned.parent)
    shipped = BRIEF_ADAPTERS if profile.notes else SHIPPED_ADAPTERS
    return load_model(profile.model, shipped[profile.model] if profile.voices else profile.learned)
