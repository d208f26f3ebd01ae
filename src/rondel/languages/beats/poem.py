"""Infer a poem's meter from all its lines, then read each line in that light."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rondel.form import TraitValue
from rondel.languages import Line
from rondel.languages.beats.evidence import Reading, readings
from rondel.languages.beats.judge import bearable, read_all, read_as, regular, spoken_syllables
from rondel.languages.beats.lattice import CHUNK, Array, Scanned, lattice
from rondel.languages.beats.meter_types import MeterType
from rondel.languages.beats.prosody import prosody_of
from rondel.languages.meter import LENGTHS, MAX_SYLLABLES, Meter, parse_meter

FREE = -1  # the meter type of free verse
STRAY = 0.01  # the chance that a line in a metrical poem follows no meter
RHYMED = 30.0  # how much likelier a rhyme makes a beat
ELSEWHERE = 2.0  # how many lines at its own place in other stanzas the rest of the poem is worth to a line


@dataclass(frozen=True)
class Scansion:
    meter_type: MeterType
    paths: tuple[Scanned, ...]
    lines: Sequence[Line]

    @property
    def meters(self) -> list[Meter]:
        """Each line's meter: a count of syllables where it has no other."""
        return [
            Meter(self.meter_type.foot, beats)
            if self.meter_type.foot and 1 <= (beats := path.stress.count("1")) <= len(LENGTHS)
            else Meter("", len(path.stress))
            for path in self.paths
        ]

    @property
    def prevailing(self) -> Meter | None:
        """The commonest meter, the longer on a tie; None for free verse."""
        counts = Counter(meter for meter in self.meters if meter.foot)
        return max(counts, key=lambda meter: (counts[meter], meter.length), default=None)

    @property
    def loose(self) -> bool:
        return self.meter_type.loose

    def traits(self) -> list[dict[str, TraitValue]]:
        """For each line, the strictest traits that `check` will find it to keep."""
        lines, meters, foot = self.lines, self.meters, self.meter_type.foot
        kept: dict[int, tuple[Scanned, bool]] = {}
        for all_loose in (True,) if self.loose else (False, True):
            kept = {}
            for loose in (True,) if all_loose else (False, True):
                if left := [at for at, meter in enumerate(meters) if meter.foot and at not in kept]:
                    asked = range(len(lines)) if not kept else left  # the whole poem's lattice is already built
                    found = read_all(
                        [lines[at] for at in asked],
                        foot,
                        [meters[at].length * bool(meters[at].foot) for at in asked],
                        loose,
                    )
                    paths = dict(zip(asked, found))
                    kept |= {at: (path, loose) for at in left if (path := paths[at]) and bearable(path)}
            if regular(kept.values()):
                break
        else:
            kept = {}
        # In a rising meter an occasional weak ending is a licence, not a part of the form.
        feminine = sum(path.stress.endswith("10") for path in self.paths)
        endings_count = foot in ("trochaic", "dactylic") or feminine >= 0.4 * len(lines)
        result: list[dict[str, TraitValue]] = []
        for at, line in enumerate(lines):
            if at not in kept:
                count = spoken_syllables(line)
                result.append({"meter": str(Meter("", count))} if 0 < count <= MAX_SYLLABLES else {})
                continue
            path, loose = kept[at]
            result.append({"meter": str(meters[at])} | ({"loose": True} if loose else {}))
            if endings_count and not path.stress.endswith("00"):
                result[-1]["ending"] = "masculine" if path.stress.endswith("1") else "feminine"
        return result


def scan(stanzas: Sequence[Sequence[Line]], rhymed: bool = True) -> Scansion:
    """A poem that is not `rhymed` must show its meter more plainly to be credited with one."""
    lines = [line for stanza in stanzas for line in stanza]
    prosody = prosody_of(lines[0].lexicon)
    meter_types = prosody.meter_types
    lattices = [lattice(tuple(lines[at : at + CHUNK])) for at in range(0, len(lines), CHUNK)]
    fits = np.concatenate([part.likelihoods() for part in lattices], axis=1)
    fits = (1 - STRAY) * fits + STRAY * fits[FREE] + 1e-200
    # In a stanza too long to have a shape, alternate lines are the ones most likely to match.
    places = [
        (len(s), at) if len(s) <= 12 and len(stanzas) > 1 else (0, at % 2) for s in stanzas for at in range(len(s))
    ]
    numbered = np.unique([100 * size + at for size, at in places], return_inverse=True)[1]
    lengths = _expected_lengths(fits, numbered, np.array(prosody.usual_lengths))
    evidence = np.log((fits * lengths).sum(2)).sum(1) + np.log([meter_type.share for meter_type in meter_types])
    words = sum(max(len(line.keys), 7) for line in lines)
    evidence[FREE] += words * prosody.free_verse[not rhymed]
    meter_type = int(evidence.argmax())
    beats = Counter((fits[meter_type] * lengths[meter_type]).argmax(1).tolist())
    if not rhymed and meter_types[meter_type].loose and len(lines) > 3 and max(beats.values()) < 0.65 * len(lines):
        meter_type = FREE  # with no rhyme, no steady foot and no steady length, nothing is left of a meter
    paths, closing = [], _closing(lines)
    for number, part in enumerate(lattices):
        chunk = slice(number * CHUNK, (number + 1) * CHUNK)
        found = part.best(meter_type, lengths[meter_type, chunk], closing[chunk])
        paths += [path or _as_spoken(readings(line)[0]) for path, line in zip(found, lines[chunk])]
    return Scansion(meter_types[meter_type], tuple(paths), lines)


def read_in(line: Line, traits: Mapping[str, TraitValue]) -> Scanned:
    """The line in its slot's meter, if it can be read so; and otherwise as it would be heard alone."""
    if "meter" in traits and (meter := parse_meter(str(traits["meter"]))).foot:
        for loose in (False, True):
            if (path := read_as(line, meter, loose or bool(traits.get("loose")))) and bearable(path):
                return path
    return scan([[line]], rhymed=False).paths[0]


def _closing(lines: Sequence[Line]) -> Array:
    """A rhyme takes a beat: "you" does where it answers "blue", and "her" does not in "take her" and "make her"."""
    ends, closing = list(map(lines[0].language.ending, lines)), np.ones(len(lines))
    for at, own in enumerate(ends):
        near = [*ends[max(at - 2, 0) : at], *ends[at + 1 : at + 3]]
        if own.joined and any(set(own.joined) & {*other.joined, *other.rimes} for other in near):
            closing[at] = 1 / RHYMED
        elif not own.weak and any(other.word != own.word and own.rimes[:1] == other.rimes[:1] for other in near):
            closing[at] = RHYMED
    return closing


def _expected_lengths(fits: Array, places: np.ndarray, usual: Array) -> Array:
    """[meter_type, line, beats]: the length that the other lines lead a reader to expect of each."""
    expected = np.broadcast_to(usual, fits.shape)
    member = (places[:, None] == np.arange(places.max() + 1)).astype(float)
    for _ in range(4):
        belief = fits * expected
        belief /= belief.sum(2, keepdims=True)
        others = belief.sum(1, keepdims=True) - belief + usual
        others /= others.sum(2, keepdims=True)
        alike = np.maximum(member @ (member.T @ belief) - belief, 0)
        expected = alike + others * ELSEWHERE
        expected /= expected.sum(2, keepdims=True)
    return expected


def _as_spoken(reading: Reading) -> Scanned:
    stress = "".join("01"[duple > 0] for way in reading.ways for duple, _ in way.odds)
    return Scanned(stress, reading, np.inf)
