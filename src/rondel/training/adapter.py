"""Adapt a language model to a corpus of verse with LoRA, on text that is laid out as the writer's prompt is."""

from collections.abc import Sequence
from pathlib import Path

from peft import LoraConfig, get_peft_model
from torch import Tensor
from transformers import AutoModelForCausalLM

from rondel.languages import language_of
from rondel.languages.en.diction import SMALL_WORDS
from rondel.languages.en.prompts import heading
from rondel.languages.en.words import split_words
from rondel.models.load import opening_tokens
from rondel.models.torch_model import device
from rondel.training.loop import fit, seeded
from rondel.training.pretrained import UNSCORED, Causal, load_pretrained, padded, save_pretrained
from rondel.training.run import Run
from rondel.verse.poem import Poem
from rondel.verse.writer.prompt import STYLE_HEADING, longest_word

RANK = 8
LONGEST = 160  # tokens of a poem
BATCH = 160  # tokens, roughly
EPOCHS = 2  # more would teach a small corpus by heart
ON_A_GPU = 30  # times as many tokens as a processor is given


def title(poem: Poem) -> str:
    """The heading of a poem that is learned from. One with no title of its own is named for one of its words."""
    words = [word.key for line in poem.lines[:4] for word in split_words(line)]
    own = [word.key for word in split_words(poem.title)]
    if set(own) - SMALL_WORDS and len(own) <= 8 and own != words[: len(own)]:
        return heading(poem.title.lower())
    return heading(longest_word(words, language_of("en").diction))


def adapt(poems: Sequence[Poem], model: str, folder: Path, run: Run, steps: int | None = None) -> None:
    base, tokenizer = load_pretrained(AutoModelForCausalLM, model)
    opening = list(opening_tokens(tokenizer))
    rows = []
    for poem in poems:
        head = f"{STYLE_HEADING}\n\n{title(poem)}"
        lead, whole = (
            opening + tokenizer.encode(text, add_special_tokens=False).ids
            for text in (head, f"{head}\n\n" + "\n".join(line.strip() for line in poem.lines) + "\n\n")
        )
        rows.append((whole[: len(lead) + LONGEST], len(lead)))

    def collate(chosen: list[int]) -> tuple[Tensor, Tensor]:
        labels = [[UNSCORED] * lead + row[lead:] for row, lead in map(rows.__getitem__, chosen)]
        return padded([rows[at][0] for at in chosen]), padded(labels, UNSCORED)

    tokens, fast = sum(len(row) for row, _ in rows), device().type != "cpu"
    batch = max(round(BATCH * (8 if fast and len(rows) > 500 else 1) * len(rows) / tokens), 1)
    shown = min(EPOCHS * tokens, run.size.tokens * (ON_A_GPU if fast else 0.5))
    with seeded(run.seed):
        network = get_peft_model(base, LoraConfig(r=RANK, lora_alpha=2 * RANK, target_modules="all-linear"))
    steps = steps or max(round(shown / tokens * len(rows) / batch), 1)
    fit(Causal(network), collate, len(rows), run, "adapter", steps=steps, batch=batch, rate=6e-4)
    save_pretrained(network.half(), folder)
