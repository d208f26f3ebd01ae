"""Tunes as the core sees them: the traits of a bar and the relations between two."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rondel.errors import RondelError
from rondel.form import Domain, Trait, TraitValue, Verdict
from rondel.form.domain import one_of, switch
from rondel.music.abc.reader import parse_abc
from rondel.music.cadence import CADENCES, judge_cadence
from rondel.music.key import Key, parse_key
from rondel.music.kinds import KINDS
from rondel.music.progressions import chords_in
from rondel.music.relations import RELATIONS
from rondel.music.strains import readings
from rondel.music.time import Time, parse_time
from rondel.music.tune import PACES, Bar, Tune

FORMS = Path(__file__).parent / "forms"


def parse_bar(text: str) -> Bar:
    """A bar of ABC, which may set its own fields: "[M:6/8][K:D] DFA d2B". Without them it is in C and 4/4."""
    try:
        tune = parse_abc(["M:4/4", "L:1/8", "K:C", text])
        (span,) = tune.spans
    except ValueError as error:
        raise RondelError(f"cannot read {text[:60]!r} as one bar of ABC") from error
    if span.length > span.time.length:
        raise RondelError(f"{text[:60]!r} is too long for a bar of {span.time}")
    return Tune(tune.notes, (span._replace(bar=True),)).bars[0]


def kind_of(time: Time) -> str:
    if time.beats == 9:
        return "slip"
    if time.compound:
        return "compound"
    return {2: "duple", 3: "triple", 4: "duple"}.get(time.beats, str(time))


def _judge_time(bar: Bar, traits: Mapping[str, TraitValue]) -> Verdict:
    """Collectors differ: one's reel is in 2/2 and another's in 2/4."""
    time = parse_time(str(traits["time"]))
    if bar.time == time:
        return Verdict(1)
    return Verdict(0.7 * (kind_of(bar.time) == kind_of(time)), f"is in {bar.time}, not in {time}")


def miscounted(bars: Sequence[Bar | None]) -> list[tuple[int | None, Verdict]]:
    """Old collections are full of bars that do not add up, so one is pointed out and let pass."""
    return [
        (number, Verdict(0.6, f"is too {'long' if bar.excess > 0 else 'short'} for {bar.time}"))
        for number, bar in enumerate(bars, 1)
        if bar and bar.excess
    ]


MELODY = Domain(
    name="melody",
    relations=RELATIONS,
    parse=parse_bar,
    traits={
        "time": Trait(lambda value: parse_time(str(value)), _judge_time),
        "key": Trait(lambda value: parse_key(str(value))),
        "pace": Trait(one_of("pace", tuple(PACES))),
        "cadence": Trait(one_of("cadence", CADENCES), lambda bar, traits: judge_cadence(bar, str(traits["cadence"]))),
        "motifs": Trait(switch),
        "kind": Trait(one_of("kind", tuple(KINDS))),
        "chords": Trait(lambda value: chords_in(str(value), Key(), Time(16, 4))),
    },
    centre=1.2,
    part="bar",
    group="phrase",
    review=lambda bars, slots: miscounted(bars),
    readings=readings,
)


def affinity(a: Bar, b: Bar) -> float:
    return sum(relation.weight * relation.degree(a, b) for relation in RELATIONS.values())
