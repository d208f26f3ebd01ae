"""Which language model a call means: one by name, one with a style's adapter, or a style's own generator."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rondel.errors import require
from rondel.files import StrPath
from rondel.style import ADAPTER, GENERATOR, Style

if TYPE_CHECKING:
    from rondel.runtime import LanguageModel
    from rondel.verse.writer.prompt import Schooling

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M"


class Language(NamedTuple):
    """`learned` is the style's adapter or generator."""

    name: str
    schooling: "Schooling" = "pretrained"
    learned: Path | None = None

    def load(self) -> "LanguageModel":
        return _loaded(self)


def choose_language(style: Style | None, model: StrPath | None) -> Language:
    if style is None:
        return Language(str(model or DEFAULT_MODEL))
    own = style.manifest.model
    if generator := style.holds(GENERATOR):
        require(model is None, f"the style {style.path} has a network of its own, and cannot be used with --model")
        return Language("", "generator", generator)
    if adapter := style.holds(ADAPTER):
        same = model is None or own in (str(model), str(Path(model).resolve()))
        require(same, f"the style {style.path} was trained on {own}, and cannot be used with another model")
        return Language(own, "adapted", adapter)
    return Language(str(model or own))


@lru_cache(maxsize=1)
def _loaded(language: Language) -> "LanguageModel":
    from rondel.runtime import load_generator, load_model

    if language.schooling == "generator" and language.learned:
        return load_generator(language.learned.parent)
    return load_model(language.name, language.learned)
