"""Turn a form, and what the poet has already written, into what each line must be. Refuse what cannot be met."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rondel.errors import RondelError
from rondel.form import Form, Link
from rondel.verse.domain import ECHOES
from rondel.verse.layout import GAP
from rondel.verse.lexicon import Lexicon
from rondel.verse.line import Line
from rondel.verse.meter import Meter, parse_meter
from rondel.verse.writer.gaps import Frame, frame

DEFAULT_METER = Meter("iambic", 5)
MAX_LINES = 400

# Each relation's class holds those of the ones before it: lines that are the same also end in the same word.
SAME_LINE, SAME_WORD, SAME_RHYME = ECHOES[:1], ECHOES[:2], ECHOES[:3]


@dataclass(frozen=True)
class LinePlan:
    """One line's task. Other lines are named by their index, from 0.

    `draft` is the poet's text for the line, with its gaps; `copy_of` an earlier line that it repeats.
    `word_class` and `rhyme_class` are the first lines with its end word and its rhyme. `given_word` and
    `given_rhymes` hold what the poet or the form has already settled about those.
    """

    meter: Meter
    ending: str
    draft: str | None
    copy_of: int | None
    word_class: int
    rhyme_class: int
    given_word: str
    given_rhymes: tuple[Line, ...]
    near: tuple[int | Line, ...]
    links: tuple[Link, ...]
    closes_stanza: bool
    refrain: bool

    @property
    def kept(self) -> bool:
        """Whether the line is the poet's, whole."""
        return self.draft is not None and not GAP.search(self.draft)

    @property
    def free(self) -> bool:
        return self.draft is None and self.copy_of is None

    def frame(self, lexicon: Lexicon) -> Frame:
        return frame(self.draft or "___", self.meter, self.ending, lexicon)


def plan_lines(form: Form, draft: Sequence[str | None], lexicon: Lexicon) -> list[LinePlan]:
    """`draft` has None for each line that is wholly to be written."""
    if len(form) > MAX_LINES:
        raise RondelError(f"Rondel writes at most {MAX_LINES} lines at once, and this form has {len(form)}")
    _refuse_contradictions(form)
    meters = _meters(form)
    same_line, same_word, same_rhyme = (form.classes(names) for names in (SAME_LINE, SAME_WORD, SAME_RHYME))
    texts = [text if text is not None else _own_text(form, at) for at, text in enumerate(draft)]
    for at, first in enumerate(same_line):  # a refrain that the poet wrote once stands for all its places
        if texts[at] is None:
            others = [text for text, k in zip(texts, same_line) if k == first and text is not None]
            texts[at] = next(
                (text for text in others if not GAP.search(text)),
                others[0] if others and at == first else None,
            )

    words: dict[int, str] = {}
    rhymes: dict[int, list[Line]] = defaultdict(list)
    ends = [Line(GAP.split(text)[-1], lexicon) if text is not None else None for text in texts]
    for at, slot in enumerate(form.slots):
        given = [(SAME_WORD, ends[at])]
        given += [
            (link.must, Line(form.prototypes[link.to], lexicon))
            for link in slot.links
            if isinstance(link.to, str)
        ]
        for relations, line in given:
            if line and line.keys and set(relations) & set(SAME_RHYME):
                rhymes[same_rhyme[at]].append(line)
                if set(relations) & set(SAME_WORD):
                    words.setdefault(same_word[at], line.end_word)

    near: dict[int, list[int | Line]] = defaultdict(list)
    for at, slot in enumerate(form.slots):
        for target in (link.to for link in slot.links if "near-rhyme" in link.must):
            near[at].append(Line(form.prototypes[target], lexicon) if isinstance(target, str) else target)
            if isinstance(target, int) and (end := ends[at]) and end.keys:
                near[target].append(end)

    closing = {sum(form.shape[: group + 1]) - 1 for group in range(len(form.shape))}
    plans = [
        LinePlan(
            meter=meters[at],
            ending=next(
                (
                    str(s.traits["ending"])
                    for s, k in zip(form.slots, same_line)
                    if k == same_line[at] and "ending" in s.traits
                ),
                "",
            ),
            draft=texts[at],
            copy_of=same_line[at]
            if same_line[at] < at
            and texts[at] in (None, texts[same_line[at]])
            and (texts[at] is None or GAP.search(texts[at] or ""))
            else None,
            word_class=same_word[at],
            rhyme_class=same_rhyme[at],
            given_word=words.get(same_word[at], ""),
            given_rhymes=tuple(rhymes[same_rhyme[at]]),
            near=tuple(near[at]),
            links=slot.links,
            closes_stanza=at in closing,
            refrain=same_line.count(same_line[at]) > 1,
        )
        for at, slot in enumerate(form.slots)
    ]
    return [replace(plan, draft=None) if plan.copy_of is not None else plan for plan in plans]


def _own_text(form: Form, at: int) -> str | None:
    slot = form.slots[at]
    if "text" in slot.traits:
        return str(slot.traits["text"])
    given = (
        form.prototypes[link.to]
        for link in slot.links
        if isinstance(link.to, str) and "identical" in link.must
    )
    return next(given, None)


def _conflict(reason: str) -> RondelError:
    return RondelError(f"the form contradicts itself: {reason}")


def _refuse_contradictions(form: Form) -> None:
    implied = {name: form.classes(ECHOES[: at + 1]) for at, name in enumerate(SAME_RHYME)}
    implied |= {"near-rhyme": implied["rhyme"], "meter": form.classes(("identical", "meter"))}
    for at, slot in enumerate(form.slots):
        for link in slot.links:
            if not isinstance(link.to, int):
                continue
            pair = f"lines {link.to + 1} and {at + 1}"
            for name in link.must_not:
                if implied[name][at] == implied[name][link.to]:
                    raise _conflict(f"{pair} must not have '{name}', but other links give it to them")
            rhymed = {"rhyme", "near-rhyme"} & set(link.must)
            if rhymed and implied["same-end-word"][at] == implied["same-end-word"][link.to]:
                raise _conflict(f"{pair} must rhyme and end in the same word, but no word rhymes with itself")
    for trait in ("text", "ending"):
        first: dict[int, int] = {}
        for at, slot in enumerate(form.slots):
            if trait in slot.traits:
                other = first.setdefault(implied["identical"][at], at)
                if form.slots[other].traits[trait] != slot.traits[trait]:
                    raise _conflict(
                        f"lines {other + 1} and {at + 1} must be identical, but differ in '{trait}'"
                    )


def _meters(form: Form) -> list[Meter]:
    """Each line's meter: its own, or that of a line that it must match."""
    classes = form.classes(("identical", "meter"))
    settled: dict[int, tuple[int, Meter]] = {}
    for at, slot in enumerate(form.slots):
        if "meter" in slot.traits:
            meter = parse_meter(str(slot.traits["meter"]))
            other, earlier = settled.setdefault(classes[at], (at, meter))
            if earlier != meter:
                raise _conflict(
                    f"lines {other + 1} and {at + 1} must match, but one is in {earlier} and one in {meter}"
                )
    meters = [settled[first][1] if first in settled else DEFAULT_METER for first in classes]
    for at, slot in enumerate(form.slots):
        for link in slot.links:
            if "meter" in link.must and not meters[at].foot:
                raise _conflict(f"line {at + 1} must share a meter, but only counts its syllables")
            if "meter" in link.must_not and isinstance(link.to, int) and meters[at] == meters[link.to]:
                raise _conflict(
                    f"lines {link.to + 1} and {at + 1} must differ in meter, but both are in {meters[at]}"
                )
    return meters
