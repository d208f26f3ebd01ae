"""The form that a tune is aiming at, and how a tune is best heard against a form."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice, pairwise, zip_longest

from rondel.errors import require
from rondel.form import COPY, Finding, Form, Group, Link, Report, Slot, check
from rondel.form.model import cut
from rondel.form.named import plain_name
from rondel.music.domain import MELODY, kind_of
from rondel.music.kinds import KINDS
from rondel.music.phrases import MAX_BARS, find_phrases
from rondel.music.playing import Performance
from rondel.music.strains import STRAIN, as_repeated
from rondel.music.time import EIGHTH, QUARTER, Time
from rondel.music.tune import Tune

KEPT = 0.4  # the share of its bars that must be repeats, for a tune to be a bar too long or too short
DOUBTED = 16  # phrase ends that are heard both ways, at the most


def heard_against(tune: Tune, form: Form, strict: bool = False) -> tuple[Tune, Report]:
    """The notes that end a phrase may be the next one's upbeat, if the tune keeps the form better so.

    Some phrases may lend them and others not, and few files say which. Repeats of a bar are heard alike.
    """
    ends = frozenset({*accumulate(form.shape), *range(STRAIN, len(tune.bars), STRAIN)})
    tried: dict[frozenset[int], tuple[Tune, Report]] = {}

    def faults(lending: frozenset[int]) -> Sequence[Finding]:
        if lending not in tried:
            one = tune.with_upbeats(lending)
            groups = cut(one.bars, form.shape) if len(one.bars) == len(form) else [one.bars]
            tried[lending] = one, check(groups, form, MELODY, strict)
        return tried[lending][1].faults

    best = frozenset[int]()
    if faults(best) and tune.upbeat:
        best, first = min(best, ends, key=lambda lending: len(faults(lending))), form.classes(("identical",))
        blamed = [one.number for one in faults(best)]
        blamed += [one.link.to + 1 for one in faults(best) if one.link and isinstance(one.link.to, int)]
        for number in islice(dict.fromkeys(n for n in blamed if n and n in ends and n <= len(form)), DOUBTED):
            other = best ^ {n for n in ends if n <= len(form) and first[n - 1] == first[number - 1]}
            best = min(best, other, key=lambda lending: len(faults(lending)))
    heard, report = tried[best]
    return heard, replace(report, findings=(*report.findings, *_other_strains(form, report.form)))


def _other_strains(asked: Form, kept: Form) -> Iterator[Finding]:
    """A licence, if a dance is let pass with strains that are not its form's."""
    have, want = ([group.label for group in form.groups] for form in (kept, asked))
    if (at := next((at for at, pair in enumerate(zip_longest(have, want)) if len(set(pair)) > 1), None)) is not None:
        number = min(sum(kept.shape[:at]) + 1, len(kept))
        reason = f"the strains are {' '.join(have)}, where the form has {' '.join(want)}"
        yield Finding(number, "strains", f"bar {number}: {reason}", "licence", reason)


def with_written_repeats(form: Form, draft: Tune) -> Form:
    """An empty bar that is written once and played twice is to be filled once."""
    if not draft.score or form.edges:
        return form
    played, starts = Performance(draft.score), [span.start for span in draft.spans if span.bar]
    slots, firsts = list(form.slots), dict[int, int]()
    for number, (start, bar) in enumerate(zip(starts[: len(slots)], draft.bars)):
        first = firsts.setdefault(played.order[bisect_right(played.starts, start) - 1], number)
        if first != number and not bar.notes:
            slots[number] = replace(slots[number], links=(Link(first, (COPY,)),))
            slots[first] = replace(slots[first], traits={**slots[first].traits, **slots[number].traits})
    return form.with_slots(slots)


def intended_form(tune: Tune) -> Form:
    """Its `about` says what it is."""
    count = len(tune.bars)
    require(count <= MAX_BARS, f"a tune may have at most {MAX_BARS} bars, and this has {count}")
    time = Counter(bar.time for bar in tune.bars).most_common(1)[0][0]
    sizes = dict.fromkeys((STRAIN, find_phrases(tune.bars)[0][1], STRAIN // 2))
    found = [form for size in sizes if (form := as_repeated(tune.with_upbeats(range(0, count, size)).bars, size))]
    repeated = found[0] if found else _miscounted(tune)
    form = repeated or Form("melody", (Group((Slot(),) * count),))
    name = kind_heard(tune, time) if repeated and form.shape[0] in (STRAIN, STRAIN // 2) else ""
    phrases = " ".join(group.label for group in form.groups) if repeated else "no repeated phrases"
    about = f"{name}: " * bool(name) + f"{phrases}, {len(form)} bars of {time} in {tune.key}"
    return replace(form, name=name, about=about)


def _miscounted(tune: Tune) -> Form | None:
    """The strains that it would have with one bar more or fewer. They have no links, as its bars are out of step."""
    bars, odd = list(tune.bars), len(tune.bars) % STRAIN
    if odd not in (1, 2, STRAIN - 2, STRAIN - 1) or len(bars) > 16 * STRAIN:
        return None
    extra, twice = odd <= 2, odd % 2 == 0  # a slip inside a repeat is played twice
    again = STRAIN + (1 if extra else -1)
    slips = [{at, at + again * twice} for at in range(len(bars) - again * twice)]
    slips = [own for own in slips if len({bars[at].notes for at in own}) == 1]
    mended = (
        [one for at, bar in enumerate(bars) for one in [bar] * (1 if at not in own else 0 if extra else 2)]
        for own in slips
    )
    best = max(
        filter(None, (as_repeated(one, STRAIN) for one in mended)), key=lambda form: len(form.edges), default=None
    )
    return best.with_slots([Slot()] * len(best)) if best and len(best.edges) >= KEPT * len(best) else None


def kind_heard(tune: Tune, time: Time) -> str:
    """The one that its score names, or else the dance that its time and rhythm suggest."""
    named = plain_name(tune.kind).replace("slipjig", "slip-jig").removeprefix("double-")
    if named in KINDS and kind_of(KINDS[named].time) == kind_of(time):
        return named
    pairs = [(a.length, b.length) for bar in tune.bars for a, b in pairwise(bar.notes) if a.start % QUARTER == 0]
    snaps, dotted = (
        pairs.count(one) / (len(pairs) or 1) for one in [(EIGHTH // 2, 3 * EIGHTH // 2), (3 * EIGHTH // 2, EIGHTH // 2)]
    )
    if tune.lyrics or (tune.pace == "slow" and time != Time(3, 4)):
        return ""
    if time.length == 4 * QUARTER and not time.compound:
        quick = tune.pace != "moderate"
        return "strathspey" if snaps > 0.08 else "reel" if dotted < 0.2 else "hornpipe" if quick else "march"
    dances = {Time(6, 8): "jig", Time(9, 8): "slip-jig", Time(3, 4): "waltz", Time(2, 4): "polka"}
    return "reel" if time == Time(2, 4) and tune.pace == "running" else dances.get(time, "")
