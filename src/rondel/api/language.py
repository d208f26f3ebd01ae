"""Which language model a call means: one by name, one with a style's adapter, or a style's own generator."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rondel.errors import require
from rondel.files import StrPath
from rondel.style import ADAPTER, GENERATOR, Style

if TYPE_CHECKING:
    from rondel.models import LanguageModel
    from rondel.verse.writer.prompt import Schooling

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M"
BEST_MODEL = "HuggingFaceTB/SmolLM2-1.7B"
VOICED = {
    name: Path(__file__).parents[1] / "models" / "data" / "adapters" / Path(name).name
    for name in (DEFAULT_MODEL, BEST_MODEL)
}
PARTICLES = {"fast": 6, "normal": 16, "best": 48}  # by effort, where that does not buy a larger model


class Language(NamedTuple):
    """`learned` is an adapter that ships, or the style's adapter or generator."""

    name: str
    schooling: "Schooling" = "pretrained"
    learned: Path | None = None

    def load(self) -> "LanguageModel":
        return _loaded(self)

    def particles(self, effort: str) -> int:
        return min(PARTICLES[effort], PARTICLES["normal"]) if self.name == BEST_MODEL else PARTICLES[effort]


def choose_language(style: Style | None, model: StrPath | None, effort: str = "normal") -> Language:
    require(effort in PARTICLES, f"the effort must be one of {', '.join(PARTICLES)}")
    own = style.manifest.model if style else DEFAULT_MODEL
    if style and (generator := style.holds(GENERATOR)):
        require(model is None, f"the style {style.path} has a network of its own, and cannot be used with --model")
        return Language("", "generator", generator)
    if style and (adapter := style.holds(ADAPTER)):
        same = model is None or own in (str(model), str(Path(model).resolve()))
        require(same, f"the style {style.path} was trained on {own}, and cannot be used with another model")
        return Language(own, "adapted", adapter)
    name = str(model or (BEST_MODEL if effort == "best" and own == DEFAULT_MODEL else own))
    return Language(name, "voiced", VOICED[name]) if name in VOICED else Language(name)


@lru_cache(maxsize=1)
def _loaded(language: Language) -> "LanguageModel":
    from rondel.models import load_generator, load_model

    if language.schooling == "generator" and language.learned:
        return load_generator(language.learned.parent)
    return load_model(language.name, language.learned)
