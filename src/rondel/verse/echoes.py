"""Which likenesses between a poem's lines belong to its form, and which are chance."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rondel.form import HOLDS
from rondel.form.model import components, cut
from rondel.languages import Line
from rondel.verse.relations import RELATIONS, identical, rhyme, rhyme_kind

WHOLE = 15  # a poem of up to so many lines may rhyme as one stanza, however it is spaced
CLOSE = 6  # lines within which a perfect rhyme is always heard
LARGEST = 16  # lines of one rhyme that are all compared with each other

Pair = tuple[int, int]


def echoes(stanzas: Sequence[Sequence[Line]]) -> dict[Pair, dict[str, float]]:
    """The degrees of the relations between lines `(earlier, later)` that echo each other by design."""
    lines = [line for stanza in stanzas for line in stanza]
    numbers = cut(range(len(lines)), map(len, stanzas))
    if _turns_on_end_words(lines):
        by_word = _same(line.end_word for line in lines)
        return {pair: {"same-end-word": 1.0} for pair in _within(components(len(lines), by_word))}
    joins = lines[0].language.rhyming_pairs(stanzas)
    if len(lines) < 4:  # too little pattern to lead the ear to a doubtful rhyme
        joins = [(i, j) for i, j in joins if rhyme(lines[i], lines[j])]
    joins += _strays(lines, numbers, components(len(lines), joins))
    joins += _same(line.keys for line in lines)
    joins += _across_stanzas(lines, numbers, components(len(lines), joins))
    classes = components(len(lines), joins)
    pairs = list(_within(classes))
    varied = {classes[j] for i, j in pairs if rhyme_kind(lines[i], lines[j]) != "identical"}
    heard = {}
    for i, j in pairs:
        heard[i, j] = {name: RELATIONS[name].degree(lines[j], lines[i]) for name in ("rhyme", "near-rhyme")}
        if identical(lines[i], lines[j]) == 1:
            heard[i, j]["identical"] = 1.0
        elif rhyme_kind(lines[i], lines[j]) == "identical":
            heard[i, j] |= {"same-end-word": 1.0} if classes[j] not in varied else {"rhyme": HOLDS, "near-rhyme": HOLDS}
    return heard


def _strays(lines: Sequence[Line], numbers: Sequence[Sequence[int]], classes: list[int]) -> Iterator[Pair]:
    """However odd the scheme, a stanza on one sound has one rhyme, and a line close to its perfect rhyme has one."""
    sizes, ending = Counter(classes), lines[0].language.ending
    for stanza in numbers:
        if all(ending(lines[a]).perfect_with(ending(lines[b])) for a, b in pairwise(stanza)):
            yield from pairwise(stanza)
        for at in (at for at in stanza if sizes[classes[at]] == 1):
            others = sorted(
                range(max(at - CLOSE, stanza[0]), min(at + CLOSE, stanza[-1]) + 1), key=lambda n: abs(n - at)
            )
            partner = next((n for n in others if ending(lines[n]).perfect_with(ending(lines[at])) and n != at), None)
            if partner is not None:
                yield partner, at


def _same(keys: Iterator[object]) -> list[Pair]:
    first: dict[object, int] = {}
    return [(first[key], at) for at, key in enumerate(keys) if key and first.setdefault(key, at) != at]


def _within(classes: list[int]) -> Iterator[Pair]:
    members = defaultdict(list)
    for at, first in enumerate(classes):
        members[first].append(at)
    for group in members.values():
        yield from ((i, j) for at, j in enumerate(group) for i in group[max(at - LARGEST, 0) : at])


def _turns_on_end_words(lines: Sequence[Line]) -> bool:
    """As a sestina does: a few words end nearly all the lines, though the lines differ."""
    ends = Counter(line.end_word for line in lines)
    recurring = sum(count for count in ends.values() if count >= 3)
    return (
        len(lines) >= 12 and len(ends) >= 3 and min(recurring, len({line.keys for line in lines})) >= 0.8 * len(lines)
    )


def _across_stanzas(lines: Sequence[Line], numbers: Sequence[Sequence[int]], classes: list[int]) -> list[Pair]:
    """Rhymes from one stanza into the next: those that answer an unrhymed line, or that the poem makes a habit."""
    sizes = Counter(classes)
    # Without a stanza's pattern to lead the ear, only endings that share a last syllable or a spelling are heard.
    closes = [{*end.finals, end.spelling} for end in map(lines[0].language.ending, lines)]
    found: list[list[Pair]] = []
    for above, below in pairwise(numbers):
        upper, lower = ({classes[at]: at for at in part} for part in (above[-LARGEST:], below[:LARGEST][::-1]))
        earlier = {first: i for first, i in upper.items() if first not in lower}
        pairs = []
        for j in sorted(j for first, j in lower.items() if first not in upper):
            alike = (i for i in earlier.values() if closes[i] & closes[j])
            degree, i = max(((rhyme(lines[j], lines[i]), i) for i in alike), default=(0, 0))
            if degree >= 0.8:
                pairs.append((i, j))
                del earlier[classes[i]]
        found.append(pairs)
    carried = [
        bool(pairs) or bool({classes[i] for i in a} & {classes[j] for j in b})
        for pairs, (a, b) in zip(found, pairwise(numbers))
    ]
    habit = len(found) >= 2 and sum(carried) >= 0.75 * len(found)
    kept = []
    for pairs, above in zip(found, numbers):
        whole = len(pairs) == len({classes[i] for i in above}) > 1
        kept += [
            (i, j)
            for i, j in pairs
            if habit or whole or (1 in (sizes[classes[i]], sizes[classes[j]]) and len(lines) <= WHOLE)
        ]
    return kept
