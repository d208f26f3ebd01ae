"""Train an adapter that ships: it teaches a model the voices, and to follow the guides.

python -m tools.voices --data DIR --work DIR --model NAME
python -m tools.voices --briefs --work DIR --model NAME

With --briefs, the model's shipped adapter goes on to learn how to say facts and mend lines.
"""

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import torch
from peft import LoraConfig, get_peft_model, set_peft_model_state_dict
from peft.helpers import disable_input_dtype_casting
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM

from rondel.errors import RondelError
from rondel.languages import Lexicon
from rondel.languages.en.anthology import anthology
from rondel.languages.en.barred import barred
from rondel.languages.en.diction import SMALL_WORDS
from rondel.languages.en.lexicon import EnglishLexicon
from rondel.languages.en.prompts import VOICES, fact_note, heading, mending_note
from rondel.languages.en.tables import table
from rondel.languages.en.words import split_words
from rondel.languages.meter import parse_meter
from rondel.languages.sounds import word_set
from rondel.models.profile import SHIPPED_ADAPTERS
from rondel.models.torch_model import device
from rondel.research.poem_corpus import VERSE, records
from rondel.training.loop import fit, seeded
from rondel.training.pretrained import UNSCORED, load_pretrained, save_pretrained
from rondel.training.run import Run
from rondel.verse.analysis import Analysis, analyze_poem
from rondel.verse.poem import Poem
from rondel.verse.sampling import scans
from rondel.verse.writer import guides
from tools import briefs, ranking, tried
from tools.eight_bit import in_eight_bits

RANK = 4
BY_ONE_POET = 25
ARCHAIC = word_set("thou thee thy thine ye hath doth art hast dost shalt wilt o'er ne'er e'er 'tis 'twas ere yon lo")
GUIDE_PACE = 6  # the guides start from nothing, and learn this many times as fast as the adapter
HELD = 24  # one poem in so many is held out
REHEARSED = 16  # for so many poems with briefs, one with only a title is shown again


class Example(NamedTuple):
    tokens: Tensor
    rows: Tensor
    labels: Tensor


def classics(data: Path, lexicon: Lexicon) -> Iterator[tuple[Poem, Analysis]]:
    """Short, whole, regular poems in words that the writer has, whose titles say what they are about."""
    found = [record for record in records(data, *VERSE[:2]) if not record["overlaps_gold"]]
    taken = Counter[str]()
    for record in random.Random(0).sample(found, len(found)):
        stanzas = [[line.strip() for line in stanza] for stanza in record["stanzas"]]
        text, title = "\n".join(line for stanza in stanzas for line in stanza), record["title"] or ""
        words, named = re.findall(r"[a-z']+", text.lower()), set(re.findall(r"[a-z']+", title.lower())) - SMALL_WORDS
        if not (
            3 <= text.count("\n") < 16
            and re.fullmatch(r"[A-Z][A-Za-z ,;:.!?'\n—-]+[.!?]", text)
            and re.fullmatch(r"[A-Za-z' ]{3,32}", title)
            and named & set(words)
            and sum(word in ARCHAIC or word not in table("words") for word in words) <= len(words) / 25
            and not any(map(barred, words))
            and taken[record["author"]] < BY_ONE_POET
        ):
            continue
        with suppress(RondelError):
            analysis = analyze_poem(poem := Poem(stanzas, title.lower()), lexicon)
            if all(map(scans, analysis.form.slots)):
                taken[record["author"]] += 1
                yield poem, analysis


class Lesson(NamedTuple):
    """`notes` are the rows that stand before lines, by the line's index."""

    voice: str
    poem: Poem
    analysis: Analysis
    notes: Mapping[int, str] = {}


def briefed(lexicon: Lexicon, files: Iterable[str]) -> Iterator[Lesson]:
    for one in briefs.examples(files):
        poem, notes = Poem(one.stanzas, one.topic), {}
        for first, facts in groupby(one.facts, key=lambda fact: fact[1][0]):
            texts, spans = zip(*facts)
            notes[first - 1] = fact_note(texts, max(map(len, spans)))
        notes = {number - 1: mending_note(slip) for number, slip in one.slips.items()} | notes
        yield Lesson(one.voice, poem, replace(analyze_poem(poem, lexicon), form=one.form), notes)


def example(lesson: Lesson, tokenizer: Tokenizer, lexicon: Lexicon) -> Example:
    """A token's guide counts the word so far only if that is a word, since the writer cannot know that it goes on."""

    def syllables(text: str) -> int:
        said = (lexicon.pronunciations(word.key) for word in split_words(text))
        return sum(min((len(one.stress) for one in sounds if not one.change), default=1) or 1 for sounds in said)

    voice, poem, analysis, notes = lesson
    tokens = tokenizer.encode(f"{VOICES[voice]}\n\n{heading(poem.title)}\n").ids
    given, rows = set(range(len(tokens) + 1)), [guides.BLANK] * len(tokens)
    stresses = [stress for stanza in analysis.stress for stress in stanza]
    meters = (parse_meter(str(s.traits["meter"])) if "meter" in s.traits else None for s in analysis.form.slots)
    (newline,) = tokenizer.encode("\n").ids
    lines = zip(poem.lines, stresses, guides.line_guides(analysis.form, meters), strict=True)
    for at, (line, stress, guide) in enumerate(lines):
        length = syllables(line) - (len(stress) - len(stress.rstrip("0")) if guide.period else 0)
        tokens.append(newline)
        rows.append(guide.rows(length))
        if at in notes:
            note = tokenizer.encode(notes[at]).ids
            given |= set(range(len(tokens), len(tokens) + len(note) + 1))
            tokens += [*note, newline]
            rows += [guides.BLANK] * len(note) + [guide.rows(length)]
        encoded = tokenizer.encode(line)
        for token, (_, end) in zip(encoded.ids, encoded.offsets):
            last = re.search(r"[A-Za-z']*$", line[:end])
            assert last
            whole = last[0].lower() in table("words") or not re.match(r"[a-z']", line[end:])
            tokens.append(token)
            rows.append(guide.rows(length - syllables(line[: end if whole else last.start()])))
    labels = [UNSCORED if at in given else token for at, token in enumerate([*tokens, newline, newline])][1:]
    return Example(*map(torch.tensor, ([*tokens, newline], [*rows, guide.rows(0)], labels)))


class Guided(nn.Module):
    def __init__(self, base: nn.Module, start: Path | None) -> None:
        """`start` is an adapter to go on from."""
        super().__init__()
        self.network: Any = get_peft_model(base, LoraConfig(r=RANK, lora_alpha=4 * RANK, target_modules="all-linear"))
        self.guides = nn.Embedding(guides.ROWS, self.network.config.hidden_size, padding_idx=0)
        nn.init.zeros_(self.guides.weight)
        if start:
            set_peft_model_state_dict(self.network, load_file(start / "adapter_model.safetensors"))
            self.guides.weight.data.copy_(load_file(start / "guides.safetensors")["guides"].float() / GUIDE_PACE)

    def forward(self, tokens: Tensor, rows: Tensor, labels: Tensor, *tree: Tensor) -> Tensor:
        """With a `tree`, the arguments are those of `ranking.as_tensors`."""
        if tree:
            return ranking.loss(self.chances(tokens, rows, labels, tree[0]), *tree[1:])
        scored = labels != UNSCORED
        return nn.functional.cross_entropy(self._logits(tokens, rows, scored), labels[scored])

    def chances(self, tokens: Tensor, rows: Tensor, parents: Tensor, sees: Tensor) -> Tensor:
        mask, places = torch.where(sees, 0.0, -1e9)[None, None], sees.sum(1)[None] - 1
        logits = self._logits(tokens[None], rows[None], 0, attention_mask=mask, position_ids=places)
        return logits.log_softmax(-1)[parents, tokens]

    def _logits(self, tokens: Tensor, rows: Tensor, wanted: Tensor | int, **attending: Tensor) -> Tensor:
        model = self.network.get_base_model()
        with torch.autocast(device().type, torch.bfloat16, model.dtype == torch.bfloat16):
            embedded = model.get_input_embeddings()(tokens) + GUIDE_PACE * self.guides(rows).sum(-2)
            with disable_input_dtype_casting(model):
                states = model.model(inputs_embeds=embedded, use_cache=False, **attending).last_hidden_state
            logits: Tensor = model.lm_head(states[wanted]).float()
        return logits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="for the public-domain poems")
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--model", required=True)
    parser.add_argument("--briefs", type=int, nargs="?", const=sys.maxsize, help="at most this many poems with briefs")
    parser.add_argument("--files", nargs="+", default=["*"], help="the names of the files of poems with briefs")
    parser.add_argument("--ranked", action="store_true", help="also learn from the rated lines of tools.tried")
    parser.add_argument("--classics", type=int, help="at most this many public-domain poems")
    parser.add_argument("--passes", type=int, default=2, help="over the anthology")
    parser.add_argument("--syllables-only", action="store_true", help="blank the other guides after training")
    parser.add_argument("--bfloat16", action="store_true", help="faster, where the processor has it")
    parser.add_argument("--eight-bit", action="store_true", help="faster, where it does not")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    lexicon = EnglishLexicon()
    base, tokenizer = load_pretrained(AutoModelForCausalLM, args.model)
    base.set_attn_implementation("eager")  # quicker, on rows so short
    written = [(voice, Poem(stanzas, title)) for voice in VOICES for title, stanzas in anthology(voice)]
    if args.briefs:
        ours, passes = list(briefed(lexicon, args.files)), 1
        ours = random.Random(0).sample(ours, min(len(ours), args.briefs))
        again = random.Random(0).sample(written, len(ours) // REHEARSED)
        theirs = [Lesson(voice, poem, analyze_poem(poem, lexicon)) for voice, poem in again]
    else:
        ours, passes = [Lesson(voice, poem, analyze_poem(poem, lexicon)) for voice, poem in written], args.passes
        theirs = [Lesson("classic", *one) for one in islice(classics(args.data, lexicon), args.classics)]
    held = [example(one, tokenizer, lexicon) for one in ours[::HELD]]
    shown = [one for at, one in enumerate(ours) if at % HELD] * passes + theirs
    examples = [example(one, tokenizer, lexicon) for one in shown]
    examples.sort(key=lambda one: len(one.tokens))
    batches = [examples[at : at + 2] for at in range(0, len(examples), 2)]  # of one length, so nothing is padding
    print(f"{len(ours)} and {len(theirs)} poems; {sum(len(one.tokens) for one in examples):,} tokens", flush=True)

    writer = tried.request_for(0).profile.load() if args.ranked else None
    trees = [(tree.held, ranking.as_tensors(tree, writer.size)) for tree in tried.trees(writer)] if writer else []
    ranked = [tensors for out, tensors in trees if not out]
    steps = len(batches) + len(ranked)

    def collate(chosen: list[int]) -> list[Tensor]:
        if chosen[0] >= len(batches):
            return ranked[chosen[0] - len(batches)]
        columns = zip(*batches[chosen[0]])
        return [pad_sequence(list(column), True, padding) for column, padding in zip(columns, (0, 0, UNSCORED))]

    with seeded(0):
        model = Guided(
            base.bfloat16() if args.bfloat16 else base, SHIPPED_ADAPTERS[args.model] if args.briefs else None
        )
    if args.eight_bit:
        for name, layer in model.named_modules():
            if name.endswith("base_layer"):
                in_eight_bits(layer)
    run = Run(args.work, progress=lambda stage, share: print(f"{share:.1%}", flush=True))
    fit(model, collate, steps, run, "voices", steps=steps, batch=1, rate=6e-4)
    if args.syllables_only:
        model.guides.weight.data[guides.BEAT :] = 0
    with torch.no_grad():
        for name, factor in (("with", 1), ("without", 0)):
            nats = [model(one.tokens[None], factor * one.rows[None], one.labels[None]).item() for one in held]
            print(f"Held-out poems, {name} the guides: {fmean(nats):.3f} nats a token, and {max(nats):.3f} at worst")
        if pairs := [ranking.margins(model.chances(*one[:4]), *one[4:]) for out, one in trees if out]:
            leads, weights = map(torch.cat, zip(*pairs))
            print(
                f"Held-out pairs of lines: the better is the likelier in {weights[leads > 0].sum() / weights.sum():.1%}"
            )
    save_pretrained(model.network.half(), args.work / "adapter")
    save_file({"guides": (GUIDE_PACE * model.guides.weight.data).half()}, args.work / "adapter" / "guides.safetensors")


if __name__ == "__main__":
    main()
