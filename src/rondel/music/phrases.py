"""Forms from schemes of phrases, such as "AABA'", and the phrases of a tune."""

import re
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

from rondel.errors import RondelError, require, unknown
from rondel.files import StrPath
from rondel.form import Form, Group, Link, Slot, TraitValue, load_form, named_forms, validate
from rondel.form.named import is_scheme, looks_like_file, plain_name, read_once
from rondel.music.domain import FORMS, MELODY, affinity
from rondel.music.key import parse_key
from rondel.music.symbols import moved_symbol
from rondel.music.time import parse_time
from rondel.music.tune import Bar, Tune

PHRASE = 8  # bars, unless a length is asked for
MAX_BARS = 512


def from_phrases(scheme: str, bars: int | None = None) -> Form:
    """Like letters are the same phrase. A' keeps the first half of A and ends otherwise."""
    labels = re.findall(r"[A-Z]'*", scheme.upper())
    length, extra = divmod(bars or PHRASE * len(labels), len(labels))
    if extra or length < 1 + ("'" in scheme):
        raise RondelError(f"{bars} bars do not divide into the {len(labels)} phrases of {scheme}")
    if length * len(labels) > MAX_BARS:
        raise RondelError(f"a tune may have at most {MAX_BARS} bars")
    groups = []
    for number, label in enumerate(labels):
        earlier = {other: at * length for at, other in reversed(list(enumerate(labels[:number])))}
        kin = [start for other, start in earlier.items() if other[0] == label[0]]
        slots = []
        for at in range(length):
            traits: dict[str, TraitValue] = {"motifs": True}
            if at == length - 1:
                traits["cadence"] = "closed" if label == labels[-1] else "open"
            if label in earlier or (kin and at < length // 2):
                links = [Link(earlier.get(label, min(kin)) + at, ("identical",))]
            elif kin:
                links = [Link(start + at, (), ("identical",)) for start in kin if at == length - 1]
            else:
                links = [
                    Link(start, (), ("identical",)) for other, start in earlier.items() if not at and "'" not in other
                ]
            slots.append(Slot(traits, tuple(links)))
        groups.append(Group(tuple(slots), label))
    return Form("melody", tuple(groups))


def through_composed(bars: int) -> Form:
    """So many bars with no links, in phrases of eight."""
    if not 1 <= bars <= MAX_BARS:
        raise RondelError(f"a tune may have from 1 to {MAX_BARS} bars")
    groups = []
    for start in range(0, bars, PHRASE):
        inner = [Slot({"motifs": True})] * (min(PHRASE, bars - start) - 1)
        groups.append(Group((*inner, Slot({"motifs": True, "cadence": "open" if start + PHRASE < bars else "closed"}))))
    return Form("melody", tuple(groups))


def melody_form(spec: Form | StrPath, bars: int | None = None, key: str | None = None, time: str | None = None) -> Form:
    """The form that `spec` names. `bars` resizes a scheme or a named form; `key` and `time` replace its own."""
    named = named_forms(FORMS)
    if bars is not None and bars < 1:
        raise RondelError(f"a tune may have from 1 to {MAX_BARS} bars")
    if isinstance(spec, Form):
        form = spec
    elif not isinstance(spec, str):
        form = load_form(spec)
    elif plain_name(spec) in named:
        form = named[plain_name(spec)]
    elif is_scheme(re.sub(r"(?<=[A-Za-z])['’′]+", "", spec), named):
        form = from_phrases(re.sub("[’′]", "'", spec), bars)
    elif looks_like_file(spec):
        form = load_form(spec)
    else:
        raise unknown("form for a tune", spec, named, f"Choose from {', '.join(named)}, or give phrases like AABA'.")
    validate(form, MELODY)
    if bars is not None and bars != len(form) and form in named.values() and "chords" in form.slots[0].traits:
        require(bars % len(form) == 0 and bars <= MAX_BARS, f"a {form.name} comes in choruses of {len(form)} bars")
        form = _in_choruses(form, bars // len(form))
    elif bars is not None and bars != len(form) and form in named.values():
        shared = {name: value for name, value in form.slots[0].traits.items() if name not in ("cadence", "chords")}
        resized = from_phrases("".join(group.label for group in form.groups), bars)
        form = replace(resized, name=form.name).with_traits(shared)
    if key is not None and (old := form.slots[0].traits.get("key")) and "chords" in form.slots[0].traits:
        form = _with_chords_moved(form, parse_key(key).fifths - parse_key(str(old)).fifths)
    given = {"key": key is not None and str(parse_key(key)), "time": time is not None and str(parse_time(time))}
    return form.with_traits({name: value for name, value in given.items() if value})


def _in_choruses(form: Form, count: int) -> Form:
    """Each has the same chords and the same shape, and a tune of its own."""
    slots = (
        replace(slot, links=tuple(replace(link, to=int(link.to) + start) for link in slot.links))
        for start in range(0, count * len(form), len(form))
        for slot in form.slots
    )
    groups = (replace(group, label=group.label + "'" * turn) for turn in range(count) for group in form.groups)
    return replace(form, groups=tuple(groups)).with_slots(slots)


def _with_chords_moved(form: Form, fifths: int) -> Form:
    def moved(slot: Slot) -> Slot:
        bar = " ".join(moved_symbol(word, fifths) for word in str(slot.traits.get("chords", "")).split())
        return replace(slot, traits={**slot.traits, "chords": bar}) if bar else slot

    return form.with_slots(map(moved, form.slots))


def form_at_length(spec: Form | StrPath, tune: Tune, time: str | None = None) -> Form:
    """The form that `spec` names, with phrases of whatever one length the tune's bars divide into."""
    form, bars = melody_form(spec := read_once(spec), time=time), len(tune.bars)
    divides = bars % len(form.groups) == 0 and 2 * len(form.groups) <= bars <= MAX_BARS
    return melody_form(spec, bars, time=time) if divides else form


def find_phrases(bars: Sequence[Bar]) -> list[tuple[str, int]]:
    """Each phrase's letter and length. Phrases are eight bars long, unless another length explains more repeats."""

    def explained(length: int) -> float:
        labels = letter_phrases(bars, length)
        repeats = sum(1 if label in labels[:at] else 0.7 * ("'" in label) for at, label in enumerate(labels))
        return repeats / len(labels) + {8: 0.3 if len(bars) > 16 else 0.1, 4: 0.01}.get(length, -0.1)

    lengths = [
        n
        for n in (8, 4, 6, 2, 3, 5, 7, 10, 12)
        if len(bars) % n == 0 and n < len(bars) and (n > 3 or len(bars) <= 4 * n)
    ]
    length = max(lengths, key=explained, default=PHRASE)
    return [
        (label, len(bars[at * length : (at + 1) * length])) for at, label in enumerate(letter_phrases(bars, length))
    ]


def letter_phrases(bars: Sequence[Bar], length: int) -> list[str]:
    phrases = [bars[at : at + length] for at in range(0, len(bars), length)]
    labels: list[str] = []
    for phrase in phrases:
        likeness = [_likeness(phrase, other) for other in phrases[: len(labels)]]
        best = max(likeness, default=0)
        if best == 1:
            labels.append(labels[likeness.index(best)])
        elif best >= 0.45:
            letter = labels[likeness.index(best)].rstrip("'")
            labels.append(letter + "'" * len({label for label in labels if label.rstrip("'") == letter}))
        else:
            lap, place = divmod(len({label.rstrip("'") for label in labels}), 26)
            labels.append(ascii_uppercase[place] + str(lap + 1) * bool(lap))
    return labels


def _likeness(a: Sequence[Bar], b: Sequence[Bar]) -> float:
    """1 for the same phrase, whatever upbeat follows it. A variation must at least begin alike."""
    same = [x.notes == y.notes for x, y in zip(a, b)]
    if len(a) == len(b) and all(same[:-1]) and _without_upbeat(a[-1]) == _without_upbeat(b[-1]):
        return 1.0
    near = [equal or affinity(x, y) > MELODY.centre for equal, x, y in zip(same, a, b)]
    opening = near[: (len(near) + 1) // 2]
    share = min((sum(same) + sum(near)) / (2 * max(len(a), len(b))), 0.99)
    return share if share > 0.8 or (near[0] and sum(opening) > len(opening) / 2) else 0.0


def _without_upbeat(bar: Bar) -> list[tuple[int, int]]:
    """The pitches and onsets up to the bar's last long note, if only a beat or less follows that."""
    long = [at for at, note in enumerate(bar.notes) if note.length > max(bar.lengths[at + 1 :], default=0)]
    resting = next(
        (at for at in long if bar.notes[at].end >= bar.time.length - bar.time.beat / (1 + bar.time.compound)),
        len(bar.notes),
    )
    return list(zip(bar.pitches, bar.onsets))[: resting + 1]
