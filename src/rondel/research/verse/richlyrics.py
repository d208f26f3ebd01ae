"""RichLyrics: one model draws each line's parts of speech from those before it, and another finds words for them."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import torch
from textblob.en import tag
from torch.nn.utils.rnn import pad_sequence

from rondel.files import write_text
from rondel.form import Form
from rondel.languages.en.words import split_words
from rondel.research.networks.grid import OUTSIDE
from rondel.research.networks.recurrent import SymbolLstm
from rondel.research.programs import PARTS
from rondel.research.verse.masked import BertSystem, Tokens, choose
from rondel.research.verse.words import assembled
from rondel.training.loop import load_network, seeded
from rondel.training.settling import train_network
from rondel.verse.poem import Poem

NETWORK, TAGS = "tags.safetensors", "tags.json"
BREAK = 0
LONGEST = 14  # tags in a line
TEMPERATURE = 0.8


def tagged(line: str) -> list[tuple[str, str]]:
    """Each word, and a comma for each pause, with its Penn tag."""
    spaced = " ".join(word.key + " ," * word.pause for word in split_words(line))
    return list(tag(spaced, tokenize=False)) if spaced else []


class RichLyrics(BertSystem):
    def train(self, pieces: Sequence[Poem]) -> None:
        def make(path: Path) -> None:
            poems = [list(map(tagged, poem.lines[:PARTS])) for poem in pieces]
            words = defaultdict(set)
            for word, part in (pair for poem in poems for line in poem for pair in line):
                words[part].add(word)
            numbers = {part: number for number, part in enumerate(words, 1)}
            symbols = ([n for line in poem for n in (*(numbers[part] for _, part in line), BREAK)] for poem in poems)
            rows = pad_sequence([torch.tensor(row[:200]) for row in symbols], True, OUTSIDE)
            shape = {"symbols": len(words) + 1, "hidden": self.run.size.hidden}
            write_text(self.path(TAGS), json.dumps([sorted(own) for own in words.values()]))
            steps = min(max(len(pieces) // 2, 100), 250)
            train_network(SymbolLstm, shape, list(zip(rows)), self.run, path, steps=steps, batch=16, rate=5e-3)

        super().train(pieces)
        self.once(NETWORK, make)

    def write(self, forms: Sequence[Form], seed: int) -> list[Poem]:
        bert, longest = self.bert, max(map(len, forms))
        comma = bert.encode(",")
        known = {word: token for token, word in self.words.spelled.items()} | {",": comma[0]}
        listed = ([known[word] for word in own if word in known] for own in json.loads(self.path(TAGS).read_bytes()))
        allowed = [self.words.any, *(self.words.mask(own) if own else self.words.any for own in listed)]
        network = load_network(SymbolLstm, self.path(NETWORK))
        poems: list[list[Tokens]] = [[[]] for _ in forms]
        with seeded(seed):
            plans = [_structure(network, len(form), [not mask[comma] for mask in allowed]) for form in forms]
            for at in range(longest):
                going = [(poem, plan[at]) for poem, plan in zip(poems, plans) if at < len(plan)]
                for poem, parts in going:
                    poem.append([comma[0] if allowed[part][comma] else bert.gap for part in parts])
                for place in range(LONGEST):
                    if due := [(poem, parts[place]) for poem, parts in going if poem[-1][place:][:1] == [bert.gap]]:
                        scores = bert.guess([(poem[-2], poem[-1], place) for poem, _ in due])
                        masks = torch.stack([allowed[part] for _, part in due])
                        for (poem, _), token in zip(due, choose(scores, masks, TEMPERATURE).tolist()):
                            poem[-1][place] = token
                self.run.progress("Writing", (at + 1) / longest)
        return [assembled(list(map(bert.text, poem[1:])), form, seed) for poem, form in zip(poems, forms)]


def _structure(network: SymbolLstm, lines: int, is_word: Sequence[bool]) -> list[list[int]]:
    plan: list[list[int]] = [[]]
    symbol, state = network.start, None
    while len(plan) <= lines:
        logits, state = network.step(symbol, state)
        if not plan[-1]:
            logits[[BREAK, *(part for part, word in enumerate(is_word) if not word)]] = -torch.inf
        symbol = BREAK if len(plan[-1]) == LONGEST else int(torch.multinomial(logits.softmax(0), 1))
        plan.append([]) if symbol == BREAK else plan[-1].append(symbol)
    return plan[:-1]
