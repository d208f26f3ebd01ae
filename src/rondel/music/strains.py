"""Hear how the strains of a real tune come back: with second endings, in another order, or only in part."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rondel.form import Form, Group, Link, Slot
from rondel.form.domain import HOLDS, Groups
from rondel.form.model import COPY, cut
from rondel.music.cadence import judge_cadence
from rondel.music.kinds import KINDS
from rondel.music.tune import Bar

STRAIN = 8  # bars
SOME, MOST = 1 / 11, 1 / 4  # of a tune's bars that come back in runs: to show a form, and to show it whatever its end


def readings(piece: Groups[Bar], form: Form) -> Iterator[tuple[Groups[Bar], Form]]:
    """The form as it stands; and for a dance whose links only repeat its strains, as this tune repeats them."""
    yield piece, form
    bars, kind = [bar for group in piece for bar in group], KINDS.get(str(form.slots[0].traits.get("kind")))
    whole = [bar for bar in bars if bar]
    if kind and kind.dance and len(whole) == len(bars) and _only_repeats(form):
        traits = {name: value for name, value in form.slots[0].traits.items() if name != "cadence"}
        for size in (STRAIN, STRAIN // 2)[: 1 + (len(bars) <= 2 * STRAIN or form.shape[0] < STRAIN)]:
            if kept := as_repeated(whole, size):
                yield cut(bars, kept.shape), replace(kept.with_traits(traits), name=form.name, about=form.about)


def _only_repeats(form: Form) -> bool:
    size = form.shape[0]
    plain = all((at - to) % size == 0 and {*link.must, *link.must_not} == {COPY} for at, to, link in form.edges)
    return plain and not form.prototypes and set(form.shape) == {size}


def as_repeated(bars: Sequence[Bar], size: int) -> Form | None:
    """The form in strains of that size; None if they do not come back. One odd bar in a repeat is taken for a slip."""
    strains = cut(bars, [size] * (len(bars) // size))
    if len(bars) % size or len(strains) < 2:
        return None
    groups, labels, returning = list[Group](), list[str](), 0
    for number, strain in enumerate(strains):
        matches = [[x.notes == y.notes for x, y in zip(strain, other)] for other in strains[:number]]
        runs = [sum(n for equal, run in groupby(same) if equal and (n := len(list(run))) > 1) for same in matches]
        source = max(range(number), key=lambda at: (runs[at], sum(matches[at])), default=0)
        same = matches[source] if number and runs[source] else [False] * size
        returning += max(runs, default=0)
        odd = [at for at, equal in enumerate(same[:-1]) if not equal]  # the last bar may be a second ending
        slip = odd[0] if size > 4 and len(odd) == 1 and same[-2] else None
        links = [(Link(source * size + at, (COPY,)),) * (equal or at == slip) for at, equal in enumerate(same)]
        labels.append(_label(labels, source, all(links), all(same[:2]) or sum(same) > size / 2))
        slots = [Slot(links=own) for own in links]
        groups.append(Group((*slots[:-1], replace(slots[-1], traits={"cadence": "open"})), labels[-1]))
    closed = judge_cadence(bars[-1], "closed").degree >= HOLDS
    if returning < len(bars) * (SOME if closed else MOST):
        return None
    form = Form("melody", tuple(groups))
    return form.with_slots(
        [*form.slots[:-1], replace(form.slots[-1], traits={"cadence": "closed" if closed else "open"})]
    )


def _label(labels: Sequence[str], source: int, repeats: bool, varies: bool) -> str:
    if repeats:
        return labels[source]
    if varies:
        return labels[source][0] + "'" * len({label for label in labels if label[0] == labels[source][0]})
    return chr(ord("A") + len({label[0] for label in labels}) % 26)
