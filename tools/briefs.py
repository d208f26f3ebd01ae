"""The model-written poems that teach a model to follow a brief. As a command, say which of them cannot be used.

python -m tools.briefs [FILE...]

With no file, it also saves the table of the words on which they rhyme.

Each entry in `tools/data/briefs` is laid out as below. A fact follows the lines that say it. A row with a ~ is
a slip: that line as a person might first have written it, with the same meaning, but breaking the form.

    # Ana moves to Leeds
    warm; AA; iambic-tetrameter
    1-2: She is taking her cat.

    Our Ana's off to Leeds at last,
    And in a box the cat rides past.
    ~2: And the cat goes by with her in a cardboard box.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import rondel
from rondel.form.model import cut
from rondel.languages import en
from rondel.languages.en.tables import save_table
from rondel.languages.en.words import split_words
from rondel.verse.domain import verse_form
from rondel.verse.relations import ECHOES

FOLDER = Path(__file__).parent / "data" / "briefs"
PLAIN = re.compile(r"[A-Z][A-Za-z ,;:.!?'—-]+")  # what the writer itself can write


class Example(NamedTuple):
    """`facts` have the numbers, from 1, of the lines that say them, and `slips` are by number too."""

    topic: str
    voice: str
    form: rondel.Form
    facts: list[tuple[str, range]]
    lines: list[str]
    slips: dict[int, str]

    @property
    def stanzas(self) -> list[list[str]]:
        return list(map(list, cut(self.lines, self.form.shape)))


def entries(path: Path) -> list[str]:
    return [entry.strip() for entry in re.split(r"(?m)^# ", path.read_text(encoding="utf-8"))[1:]]


def parse(entry: str) -> Example:
    topic, head, *rows = filter(None, entry.splitlines())
    voice, name, *meter = head.split("; ")
    facts = [found for row in rows if (found := re.fullmatch(r"(\d+)(?:-(\d+))?: (.+)", row))]
    slips = {int(found[1]): found[2] for row in rows if (found := re.fullmatch(r"~(\d+): (.+)", row))}
    lines = [row for row in rows if not re.match(r"[~\d]", row)]
    said = [(fact[3], range(int(fact[1]), int(fact[2] or fact[1]) + 1)) for fact in facts]
    return Example(topic, voice, verse_form(name, *meter).with_length(len(lines)), said, lines, slips)


def examples(files: Iterable[str] = ("*",)) -> list[Example]:
    return [parse(entry) for name in files for path in sorted(FOLDER.glob(f"{name}.txt")) for entry in entries(path)]


def problems(example: Example) -> Iterator[str]:
    lines, known = example.lines, en.diction.word_counts()
    if example.voice not in en.prompts.VOICES:
        yield f"there is no voice '{example.voice}'"
    if not example.facts or any(not said or said[0] < 1 or said[-1] > len(lines) for _, said in example.facts):
        yield "each fact needs the numbers of its lines"
    report = rondel.check(example.stanzas if len(lines) == len(example.form) else [lines], example.form, strict=True)
    yield from (fault.message for fault in report.faults)
    yield from (f"only letters and plain marks: {line}" for line in lines if not PLAIN.fullmatch(line))
    if not lines[-1].endswith((".", "!", "?")):
        yield "it must end on a sentence"
    given = {word.lower() for word in en.diction.own_words([example.topic, *(fact for fact, _ in example.facts)])}
    for word in re.findall(r"[A-Za-z]+(?:'[a-z]+)*", " ".join(lines)):
        if not (word in known or word.lower() in known or word.lower() in given) or en.diction.barred(word):
            yield f"the writer does not have the word '{word}'"
    for number, slip in example.slips.items():
        if report and rondel.check([[*lines[: number - 1], slip, *lines[number:]]], example.form):
            yield f"the slip of line {number} keeps the form"


def rhyme_words(example: Example) -> list[str]:
    classes = example.form.classes(ECHOES)
    return [split_words(line)[-1].key for line, own in zip(example.lines, classes) if classes.count(own) > 1]


def main() -> int:
    good = bad = 0
    for path in list(map(Path, sys.argv[1:])) or sorted(FOLDER.glob("*.txt")):
        for entry in entries(path):
            try:
                found = list(problems(parse(entry)))
            except (ValueError, IndexError) as error:
                found = [f"it cannot be read: {error}"]
            good, bad = good + (not found), bad + bool(found)
            for problem in found:
                print(f"{path.name}, {entry.splitlines()[0]}: {problem}")
    if not sys.argv[1:]:
        save_table("plain_rhymes", Counter(word for one in examples() for word in rhyme_words(one)))
    print(f"{good} can be used, and {bad} cannot.")
    return bool(bad)


if __name__ == "__main__":
    sys.exit(main())
