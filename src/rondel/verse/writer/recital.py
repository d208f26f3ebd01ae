"""A model knows famous poems by heart, and no list could hold them all. But reciting shows: nothing surprises it."""

from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean

from tokenizers import Tokenizer

RUN, RUN_NATS = 4, 0.8  # so many words in a row are recited if together they are less surprising than this
WORD_NATS = 0.4  # and so is a line of as many whose words average less, once the most surprising third are set aside

Recites = Callable[[Sequence[int], Sequence[float]], bool]


def recital_test(tokenizer: Tokenizer) -> Recites:
    """Whether the last of some tokens, each with its surprise, makes its line a recital."""
    lead = tokenizer.encode("a", add_special_tokens=False).ids  # alone, a token may be decoded without its space
    text_of = cache(lambda token: tokenizer.decode([*lead, token]).removeprefix("a"))

    def recites(tokens: Sequence[int], surprises: Sequence[float]) -> bool:
        words: list[float] = []  # the last first
        opened = True
        for back, (token, surprise) in enumerate(zip(reversed(tokens), reversed(surprises))):
            text = text_of(token)
            if "\n" in text and back:
                break
            if any(map(str.isalpha, text)):
                words.append(surprise + (0 if opened else words.pop()))
                opened = text[0] == " "
        if "\n" in text_of(tokens[-1]) and len(words) >= RUN:
            return fmean(sorted(words)[: len(words) - len(words) // 3]) < WORD_NATS
        return len(words) >= RUN and sum(words[:RUN]) < RUN_NATS

    return recites
