"""Turn a form, and what the poet has already written, into what each line must be. Refuse what cannot be met."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import accumulate

from rondel.errors import RondelError
from rondel.form import Form, Link, TraitValue, refuse_contradictions
from rondel.languages import Lexicon, Line, language_of
from rondel.languages.meter import DEFAULT_METER, Meter
from rondel.verse.domain import verse_domain
from rondel.verse.poem import GAP
from rondel.verse.relations import SAME_LINE, SAME_RHYME, SAME_WORD
from rondel.verse.taste import Taste
from rondel.verse.writer.conflicts import line_meters, refuse_unlike_copies
from rondel.verse.writer.gaps import Frame, frame

MAX_LINES = 400


@dataclass(frozen=True)
class LinePlan:
    """One line's task. Other lines are named by their index, from 0.

    `draft` is the poet's text for the line, with its gaps; `copy_of` an earlier line that it repeats.
    `word_class` and `rhyme_class` are the first lines with its end word and its rhyme. `given_word` and
    `given_rhymes` hold what the poet or the form has already settled about those. `opening_of` is an earlier line whose
    opening words it is.
    """

    meter: Meter
    ending: str
    steady: bool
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
    opening_of: int | None
    traits: Mapping[str, TraitValue]

    @property
    def kept(self) -> bool:
        """Whether the line is the poet's, whole."""
        return self.draft is not None and not GAP.search(self.draft)

    @property
    def given(self) -> bool:
        """Whether none of its words is to be chosen."""
        return self.kept or self.copy_of is not None or self.opening_of is not None

    @property
    def free(self) -> bool:
        """Whether all of them are."""
        return self.draft is None and not self.given

    def linked(self, relation: str) -> int | str | None:
        """The line or the prototype with which it must have the relation."""
        return next((link.to for link in self.links if relation in link.must), None)

    def frame(self, lexicon: Lexicon, taste: Taste) -> Frame:
        return frame(self.draft or "___", self.meter, self.ending, lexicon, taste)


def plan_lines(form: Form, draft: Sequence[str | None], lexicon: Lexicon) -> list[LinePlan]:
    """`draft` has None for each line that is wholly to be written."""
    if len(form) > MAX_LINES:
        raise RondelError(f"Rondel writes at most {MAX_LINES} lines at once, and this form has {len(form)}")
    refuse_contradictions(form, verse_domain(lexicon))
    refuse_unlike_copies(form)
    same_line, same_word, same_rhyme = (form.classes(names) for names in (SAME_LINE, SAME_WORD, SAME_RHYME))
    texts = _texts(form, draft, same_line, lexicon)
    ends = [Line(GAP.split(text or "")[-1], lexicon) for text in texts]
    prototypes = {name: Line(text, lexicon) for name, text in form.prototypes.items()}

    words: dict[int, str] = {}
    rhymes: dict[int, list[Line]] = defaultdict(list)
    near: dict[int, list[int | Line]] = defaultdict(list)
    endings: dict[int, str] = {}
    for at, slot in enumerate(form.slots):
        given = [(link.must, prototypes[link.to]) for link in slot.links if isinstance(link.to, str)]
        for relations, line in [(SAME_WORD, ends[at]), *given]:
            if line.keys and set(relations) & set(SAME_RHYME):
                rhymes[same_rhyme[at]].append(line)
            if line.keys and set(relations) & set(SAME_WORD):
                words.setdefault(same_word[at], line.end_word)
        for target in (link.to for link in slot.links if "near-rhyme" in link.must):
            near[at].append(prototypes[target] if isinstance(target, str) else target)
            if isinstance(target, int) and ends[at].keys:
                near[target].append(ends[at])
        if "ending" in slot.traits:
            endings[same_line[at]] = str(slot.traits["ending"])

    steady = {first for first, slot in zip(same_line, form.slots) if slot.traits.get("steady")}
    openings = {at: to for at, to, _ in form.requiring({"opening-words"}) if to < at and texts[at] is None}
    steady |= set(openings.values())
    copies = defaultdict(list)
    for at, first in enumerate(same_line):
        copies[first].append(at)
    closing, language = set(accumulate(form.shape)), language_of(lexicon.code)
    return [
        LinePlan(
            meter=language.diction.written(meter, bool(form.slots[at].traits.get("steady"))),
            ending=endings.get(same_line[at], ""),
            steady=same_line[at] in steady,
            draft=texts[at],
            copy_of=same_line[at] if same_line[at] < at and texts[at] is None else None,
            word_class=same_word[at],
            rhyme_class=same_rhyme[at],
            given_word=words.get(same_word[at], ""),
            given_rhymes=tuple(rhymes[same_rhyme[at]]),
            near=tuple(near[at]),
            links=form.slots[at].links,
            closes_stanza=at + 1 in closing,
            refrain=same_line.count(same_line[at]) > 1,
            opening_of=openings.get(at),
            traits={name: value for other in copies[at] for name, value in form.slots[other].traits.items()},
        )
        for at, meter in enumerate(line_meters(form, language.own_meter(_usual_meter(texts, lexicon))))
    ]


def _texts(form: Form, draft: Sequence[str | None], same_line: list[int], lexicon: Lexicon) -> list[str | None]:
    """The given text of each line. A refrain that is given in any of its places moves up to the first."""
    texts = [_own_text(form, at) if text is None else text for at, text in enumerate(draft)]
    for at, first in enumerate(same_line):
        if first < at and (text := texts[at]) is not None:
            if texts[first] is None or _completes(text, texts[first] or "", lexicon):
                texts[first] = text
            if GAP.search(text) and Line(text, lexicon).keys == Line(texts[first] or "", lexicon).keys:
                texts[at] = None  # its gaps are filled once, for all its places
    return texts


def _completes(whole: str, gapped: str, lexicon: Lexicon) -> bool:
    """Whether the first line is the second with its gaps filled."""
    pieces = ["".join(f" {key}" for key in Line(piece, lexicon).keys) for piece in GAP.split(gapped)]
    words = "".join(f" {key}" for key in Line(whole, lexicon).keys)
    return len(pieces) > 1 and not GAP.search(whole) and fnmatchcase(words, " *".join(pieces))


def _own_text(form: Form, at: int) -> str | None:
    slot = form.slots[at]
    if "text" in slot.traits:
        return str(slot.traits["text"])
    given = (form.prototypes[k.to] for k in slot.links if isinstance(k.to, str) and "identical" in k.must)
    return next(given, None)


def _usual_meter(texts: Sequence[str | None], lexicon: Lexicon) -> Meter:
    """For lines to which the form gives no meter: that of the poet's whole lines, if they have one."""
    whole = [line for text in texts if text and not GAP.search(text) and (line := Line(text, lexicon)).keys]
    return (whole[0].language.scan([whole]).prevailing if whole else None) or DEFAULT_METER
