"""How varied a set of samples is, and how much of it is lifted from the training text."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

Words = Sequence[str]
ORDER = 4
SMOOTHING = 0.1  # matches granted to an order that has none


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+(?:'[^\W\d_]+)*", text.lower())


def grams(words: Words, n: int) -> list[tuple[str, ...]]:
    return list(zip(*(words[at:] for at in range(n))))


def distinct(samples: Iterable[Words], n: int) -> float:
    """The number of different n-grams over the number of all."""
    found = [gram for sample in samples for gram in grams(sample, n)]
    return len(set(found)) / max(len(found), 1)


def overlap(samples: Iterable[Words], known: set[tuple[str, ...]], n: int) -> float:
    """The share of the samples' n-grams that are among `known`."""
    return fmean([gram in known for sample in samples for gram in grams(sample, n)] or [0])


def self_bleu(samples: Sequence[Words]) -> float:
    """The mean BLEU-4 of each sample against all the others, with no brevity penalty, as they have one length."""
    logs = [0.0] * len(samples)
    for n in range(1, ORDER + 1):
        counts = [Counter(grams(sample, n)) for sample in samples]
        holders = defaultdict(list)
        for at, own in enumerate(counts):
            for gram, count in own.items():
                holders[gram].append((at, count))
        for at, own in enumerate(counts):
            matched = sum(
                min(count, max((theirs for other, theirs in holders[gram] if other != at), default=0))
                for gram, count in own.items()
            )
            logs[at] += math.log((matched or SMOOTHING) / max(own.total(), 1)) / ORDER
    return fmean(map(math.exp, logs))
