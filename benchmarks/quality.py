"""Write poems on 40 topics with Rondel and with its peers, and measure what can be measured of their quality.

python benchmarks/quality.py write SYSTEM POEMS.jsonl [--final] [--count N] [--effort E] [--style DIR] [--data DIR]
python benchmarks/quality.py measure POEMS.jsonl... --data DIR
python benchmarks/quality.py pairs POEMS.jsonl OTHER.jsonl --sheet FILE --seed N

A run that is stopped goes on from its file. `pairs` makes a sheet for a blind judge, which `blind.py` tallies.
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from pathlib import Path
from statistics import fmean

import numpy as np
from blind import write_sheet
from topics import DEVELOPMENT, FINAL, topics

import rondel
from rondel.languages.en.lexicon import EnglishLexicon
from rondel.languages.en.words import split_words
from rondel.models.load import load_model
from rondel.models.profile import Profile
from rondel.research.poem_corpus import VERSE, records
from rondel.verse.domain import verse_form
from rondel.verse.relations import ECHOES
from rondel.verse.request import PoemRequest
from rondel.verse.writer.composition import lines_of
from rondel.verse.writer.search import PoemSearch

EMBEDDER = "sentence-transformers/all-mpnet-base-v2"
INSTRUCT = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
# Each form, its meter, and how a person would ask for it.
FORMS = (
    ("ABAB CDCD", "iambic-pentameter", "a poem of two quatrains in iambic pentameter, rhyming ABAB CDCD"),
    ("ballad", None, "a ballad of three quatrains, of four and three iambic feet by turns, rhyming ABCB"),
    ("limerick", None, "a limerick"),
    ("sonnet", None, "a Shakespearean sonnet"),
    ("AABB CCDD", "iambic-tetrameter", "a poem of two quatrains in iambic tetrameter, rhyming AABB CCDD"),
    ("triolet", None, "a triolet"),
    ("AABB CCDD", "trochaic-tetrameter", "a poem of two quatrains in trochaic tetrameter, rhyming AABB CCDD"),
)


def tasks(final: bool) -> Iterator[tuple[str, tuple]]:
    listed = topics(FINAL if final else DEVELOPMENT)
    return ((listed[at % 40], FORMS[at % len(FORMS)]) for at in range(40 * len(FORMS)))


def instructed(topic: str, asked: str, seed: int, model) -> list[list[str]]:
    """At the temperature and top-p that its card advises. Any title or remark is set aside by Rondel's own reader."""
    start, end = (model.tokenizer.token_to_id(f"<|im_{name}|>") for name in ("start", "end"))
    request = f"user\nWrite {asked} about {topic}. Reply with the poem only."
    prompt = [start, *model.encode(request), end, *model.encode("\n"), start, *model.encode("assistant\n")]
    (context, logits), tokens, rng = model.network.start(prompt), [], np.random.default_rng(seed)
    while len(tokens) < 260:
        order = np.argsort(-logits)[:200]
        chances = np.exp((logits[order] - logits.max()) / 0.2).astype(np.float64)
        chances *= np.cumsum(chances) - chances < 0.9 * chances.sum()
        if (token := int(rng.choice(order, p=chances / chances.sum()))) == end:
            break
        tokens.append(token)
        (context,), (logits,) = model.network.extend([context], [token])
    return next(rondel.pieces(model.tokenizer.decode(tokens) + "\n"))[1].stanzas


def masked(topic: str, form: rondel.Form, seed: int, model) -> list[list[str]]:
    """Each token is drawn from those that the constraint allows, with no weights and no going back."""
    prepared = PoemSearch(PoemRequest(EnglishLexicon(), Profile(""), topic, form)).prepare(model)
    prompt, constraint, rng = prepared.prompt, prepared.constraint, np.random.default_rng(seed)
    while True:
        state, (context, logits) = constraint.start(), model.network.start(prompt)
        while not constraint.complete(state) and (allowed := constraint.options(state).weights > 0).any():
            token = int(np.where(allowed, logits + rng.gumbel(size=len(logits)), -np.inf).argmax())
            state = constraint.advance(state, token)
            (context,), (logits,) = model.network.extend([context], [token])
        if constraint.complete(state):
            lines = iter(lines_of(state.position))
            return [list(islice(lines, size)) for size in form.shape]


def human(form: rondel.Form, seed: int, data: Path) -> list[list[str]]:
    """A whole poem of the corpora that keeps the form. It was not written on the topic."""
    found = [row["stanzas"] for row in records(data, *VERSE, "forms") if sum(map(len, row["stanzas"])) == len(form)]
    found += [row["stanzas"] for row in records(data, "forms") if row["form"] == form.name]
    return next(poem for poem in random.Random(seed).sample(found, len(found)) if kept(poem, form))


def kept(stanzas: list[list[str]], form: rondel.Form) -> bool:
    try:
        return rondel.check(stanzas, form).ok
    except rondel.RondelError:
        return False


def writer(args: argparse.Namespace) -> Callable[[str, rondel.Form, str, int], list[list[str]]]:
    if args.system == "instruct":
        model = load_model(INSTRUCT)
        return lambda topic, form, asked, seed: instructed(topic, asked, seed, model)
    if args.system == "masks":
        model = load_model("HuggingFaceTB/SmolLM2-360M")
        return lambda topic, form, asked, seed: masked(topic, form, seed, model)
    if args.system == "human":
        return lambda topic, form, asked, seed: human(form, seed, args.data)
    options = {"writer": args.system, "style": args.style} | ({"effort": args.effort} if args.effort else {})
    return lambda topic, form, asked, seed: rondel.poem(topic, form=form, seed=seed, **options).stanzas


def read(path: Path) -> list[dict]:
    return list(map(json.loads, path.read_bytes().splitlines())) if path.exists() else []


def write(args: argparse.Namespace) -> None:
    compose = writer(args)
    for seed, (topic, (form, meter, asked)) in islice(enumerate(tasks(args.final)), len(read(args.poems)), args.count):
        start = time.perf_counter()
        stanzas = compose(topic, verse_form(form, meter), asked, seed)
        row = {"title": topic, "asked": [form, meter], "stanzas": stanzas, "seconds": time.perf_counter() - start}
        with args.poems.open("a", encoding="utf-8") as file:
            print(json.dumps(row), file=file)


def keys(line: str) -> tuple[str, ...]:
    return tuple(word.key for word in split_words(line))


def finished(text: str) -> bool:
    closed = text.count("(") == text.count(")") and text.count("“") == text.count("”") and text.count('"') % 2 == 0
    return closed and bool(re.search(r"[.!?][\"'”’)]*$", text))


def rhyme_pairs(row: dict) -> set[frozenset[str]]:
    ends = [(keys(line) or ("",))[-1] for line in rondel.Poem(row["stanzas"]).lines]
    ordered = sorted(zip(verse_form(*row["asked"]).classes(ECHOES), ends), key=lambda pair: pair[0])
    return {frozenset((a, b)) for (one, a), (other, b) in pairwise(ordered) if one == other and a != b}


def measure(args: argparse.Namespace) -> None:
    import torch
    from transformers import AutoModel

    from rondel.languages.en.anthology import anthology
    from rondel.languages.en.prompts import VOICES
    from rondel.training.pretrained import load_pretrained

    network, tokenizer = load_pretrained(AutoModel, EMBEDDER)

    @torch.inference_mode()
    def embed(text: str) -> np.ndarray:
        states = network(torch.tensor([tokenizer.encode(text).ids[:384]], device=network.device)).last_hidden_state
        return torch.nn.functional.normalize(states.mean(1))[0].cpu().numpy()

    known = {keys(line) for row in records(args.data, *VERSE, "forms") for stanza in row["stanzas"] for line in stanza}
    known |= {
        keys(line) for voice in VOICES for _, stanzas in anthology(voice) for stanza in stanzas for line in stanza
    }
    print("| Poems | Form kept | On topic | Finished | Commonest rhyme | Commonest first word | Copied | Seconds |")
    for path in args.poems:
        rows = read(path)
        listed = topics(FINAL if rows[0]["title"] in topics(FINAL) else DEVELOPMENT)
        subjects, poems = np.stack(list(map(embed, listed))), [rondel.Poem(row["stanzas"]) for row in rows]
        halves = (embed("\n".join(poem.lines[len(poem.lines) // 2 :])) for poem in poems)
        shares = (
            fmean(kept(row["stanzas"], verse_form(*row["asked"])) for row in rows),
            fmean(listed[(subjects @ half).argmax()] == row["title"] for half, row in zip(halves, rows)),
            fmean(finished(str(poem)) for poem in poems),
        )
        ((pair, pairs),) = Counter(pair for row in rows for pair in rhyme_pairs(row)).most_common(1)
        ((word, words),) = Counter(keys(poem.lines[0])[0] for poem in poems).most_common(1)
        cells = [f"{path.stem} ({len(rows)})", *(f"{share:.0%}" for share in shares)]
        cells += [f"{pairs / len(rows):.0%}, {'/'.join(sorted(pair))}", f"{words / len(rows):.0%}, {word}"]
        cells += [str(sum(keys(line) in known for poem in poems for line in poem.lines))]
        print("|", " | ".join(cells), f"| {fmean(row['seconds'] for row in rows):.1f} |", flush=True)


def pairs(args: argparse.Namespace) -> None:
    both = zip(*map(read, args.poems))
    write_sheet(
        [(a["title"], *(str(rondel.Poem(r["stanzas"])) for r in (a, b))) for a, b in both], args.sheet, args.seed
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    one = commands.add_parser("write")
    one.add_argument("system", choices=("rondel", "instruct", "masks", "sampling", "solver", "human"))
    one.add_argument("poems", type=Path)
    one.add_argument("--final", action="store_true")
    one.add_argument("--count", type=int, default=40)
    one.add_argument("--effort")
    one.add_argument("--style", type=Path, help="for the paper's two writers")
    one.add_argument("--data", type=Path)
    one.set_defaults(run=write)
    one = commands.add_parser("measure")
    one.add_argument("poems", type=Path, nargs="+")
    one.add_argument("--data", type=Path, required=True)
    one.set_defaults(run=measure)
    one = commands.add_parser("pairs")
    one.add_argument("poems", type=Path, nargs=2)
    one.add_argument("--sheet", type=Path, required=True)
    one.add_argument("--seed", type=int, default=0)
    one.set_defaults(run=pairs)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
