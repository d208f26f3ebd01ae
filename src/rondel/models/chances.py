"""How likely a model finds each of many short texts."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from rondel.models.load import LanguageModel

ROWS = 64  # texts that are read side by side


def log_chances(model: LanguageModel, prompt: str, texts: Sequence[str]) -> list[float]:
    """Of each text, as what follows the prompt."""
    network = copy(model.network)  # with a cache of its own
    root, first = network.start(model.encode(prompt))
    first = first - np.logaddexp.reduce(first)
    rows = [one.ids for one in model.tokenizer.encode_batch(list(texts), add_special_tokens=False)]
    totals = [float(first[row[0]]) for row in rows]
    longer = [at for at, row in enumerate(rows) if len(row) > 1]
    for start in range(0, len(longer), ROWS):
        network.retain([root])
        contexts = dict.fromkeys(longer[start : start + ROWS], root)
        for place in range(1, max(len(rows[at]) for at in contexts)):
            going = [at for at in contexts if place < len(rows[at])]
            extended, logits = network.extend([contexts[at] for at in going], [rows[at][place - 1] for at in going])
            for at, context, row in zip(going, extended, logits):
                contexts[at], peak = context, row.max()
                totals[at] += float(row[rows[at][place]] - peak - np.log(np.exp(row - peak).sum()))
    return totals
