"""What a model is shown, given a language's own wording. `en/prompts.py` says what each gives."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rondel.languages.meter import Meter


@dataclass(frozen=True)
class ListedPrompts:
    """`poem_in` gives an example that suits a meter. `occasion` is a pattern for the topics that are written warmly."""

    VOICES: dict[str, str]
    SUBJECTS: list[str]
    RELATED_WORDS: str
    ANY_TOPIC: str
    noted_example: Callable[[Meter], str]
    poem_in: Callable[[Meter], str]
    occasion: str
    in_other_words: str
    was: str

    def voice_for(self, topic: str, form_name: str) -> str:
        warm = re.search(rf"(?i)\b({self.occasion})", topic)
        return "light" if form_name in ("limerick", "knittelvers") else "warm" if warm else "modern"

    def example(self, voice: str, meter: Meter) -> str:
        return f"{self.VOICES[voice]}\n\n{self.poem_in(meter)}\n\n"

    def heading(self, topic: str) -> str:
        title = " ".join(topic.split()) or self.SUBJECTS[0]
        return title[0].upper() + title[1:]

    def fact_note(self, facts: Sequence[str], lines: int) -> str:
        return f"[{lines}: {' '.join(facts)}]"

    def as_prose(self, title: str, facts: Sequence[str]) -> str:
        return f"{self.heading(title) + '. ' if title else ''}{' '.join(facts)}\n\n{self.in_other_words}:"

    def mending_note(self, line: str) -> str:
        return f"[{self.was}: {line}]"
