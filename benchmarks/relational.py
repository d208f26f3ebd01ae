"""What the first paper's tables leave out: validation, the spread over seeds, approach 2's parts, and readers.

python benchmarks/relational.py {validation,seeds} {music,poetry} --data DIR --work DIR [--only NAME...]
python benchmarks/relational.py prototypes music --data DIR --work DIR
python benchmarks/relational.py {sheet,readers} poetry --data DIR --work DIR [--answers FILE...]

`--work` is that of `rondel reproduce`. A reader of the sheet gives each poem a row such as "12 5 3 4": its number, and
from 1 to 5 how far they agree that it is obviously a poem, that it is coherent, and that it has rhyme and meter.
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median_low

import numpy as np
import torch
from transformers import AutoModelForCausalLM

import rondel
from rondel.api.reproduce import DOMAINS
from rondel.formats.rows import from_row
from rondel.music.sampling import from_bars
from rondel.music.writer.features import TuneSettings
from rondel.research.frechet import embed_tunes, frechet_distance
from rondel.research.metrics import summarised
from rondel.research.music.embedding import Embedding
from rondel.research.networks.grid import BARS
from rondel.research.relational_table import RelationalTable
from rondel.research.tune_vae import FILE
from rondel.research.verse.gpt2 import encoded
from rondel.training.loop import seeded
from rondel.training.pretrained import Causal, load_pretrained, padded
from rondel.training.run import Run

FIGURES = ("gcn", "gcn_structure", "rf", "fd", "nll", "relations_met")
READ = ("sampling", "gpt2", "bert", "richlyrics", "rondel")
BEST = 3  # poems of each system that are read


def rows_in(path: Path) -> list[dict]:
    return list(map(json.loads, path.read_bytes().splitlines()))


def seeds(work: Path, pattern: str) -> None:
    """Each figure's mean over the seeds that have been run, and its range."""
    trials = defaultdict(list)
    for path in sorted(work.glob(f"{pattern}/row-*.jsonl")):
        for row in rows_in(path):
            trials[row["system"]].append({name: row[name] for name in FIGURES if name in row})
    for system, own in trials.items():
        print(json.dumps({"system": system, "seeds": len(own)} | summarised(own)))


@torch.no_grad()
def prototypes(table: RelationalTable) -> None:
    """Approach 2's Fréchet distance on validation, given people's programs and prototypes from three sources."""
    writer, vae = Embedding(Run(table.trained("embedding"))), table.trained("musicvae") / FILE
    tunes = table.split.train[: table.scale.written]
    found = writer.find_programs(tunes, Run())
    human, written = np.array([one.whole for one in embed_tunes(table.split.validation, vae)]), defaultdict(list)
    with seeded(0):
        for tune, program, form in zip(tunes, found, writer.forms_of(tunes, found)):
            setting = TuneSettings(tune.key, tune.time, "", median_low(note.pitch for note in tune.notes))
            sources = {
                "the tune's own": [tune.bars[at] for at in program.prototypes],
                "each by itself": writer.decode(
                    torch.randn(len(form.prototypes), writer.space.vae.latent), setting, 0.5
                ),
                "for their places": list(writer.draw_prototypes(form, setting).values()),
            }
            for source, bars in sources.items():
                graph = writer.graph(form, writer.space.embed(bars, setting.centre), setting)
                written[source].append(from_bars(writer.draw_bars(graph, BARS, setting)))
    for source, own in (written | {"human": tunes}).items():
        print(f"{source}: {frechet_distance(np.array([one.whole for one in embed_tunes(own, vae)]), human):.2f}")
    print("nats a test tune:", writer.costs(table.split.test))


@torch.no_grad()
def sheet(table: RelationalTable, path: Path) -> None:
    """As in the paper, the poems that GPT-2 finds likeliest. People's are chosen in the same way, as a control."""
    network, tokenizer = load_pretrained(AutoModelForCausalLM, table.run.size.gpt2)

    def surprise(poem: rondel.Poem) -> float:
        return float(Causal(network)(row := padded([encoded(tokenizer, poem)]), row))

    sources = {name: map(from_row, rows_in(table.run.checkpoint(f"pieces-{name}", ".jsonl"))) for name in READ}
    sources["human"] = table.split.test[: table.scale.written]
    chosen = [(name, poem) for name, poems in sources.items() for poem in sorted(poems, key=surprise)[:BEST]]
    random.Random(0).shuffle(chosen)
    texts = ("\n".join([f"# {number}", *poem.lines, ""]) for number, (_, poem) in enumerate(chosen, 1))
    path.write_text("\n".join(texts), encoding="utf-8")
    path.with_suffix(".key.json").write_text(json.dumps([name for name, _ in chosen]), encoding="utf-8")


def readers(path: Path, answers: Sequence[Path]) -> None:
    key, marks = json.loads(path.with_suffix(".key.json").read_bytes()), defaultdict(list)
    for number, *own in np.concatenate([np.loadtxt(one, int) for one in answers]):
        marks[key[number - 1]].append(own)
    for name, own in marks.items():
        print(name, np.mean(own, 0).round(2), f"mean {np.mean(own):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("validation", "seeds", "prototypes", "sheet", "readers"))
    parser.add_argument("table", choices=DOMAINS)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--size", default="cpu")
    parser.add_argument("--only", nargs="+", default=["rondel"])
    parser.add_argument("--answers", nargs="+", type=Path)
    args = parser.parse_args()
    folder = args.work / f"{args.table}-{'validation' if args.what == 'validation' else f'{args.size}-0'}"
    folder.mkdir(parents=True, exist_ok=True)
    write = rondel.poem if args.table == "poetry" else rondel.tune
    table = RelationalTable(DOMAINS[args.table], args.data, args.size, Run(folder), rondel.train, write)
    if args.what == "validation":
        table.split = table.split._replace(test=table.split.validation)
        for name in args.only:
            print(json.dumps(table.row(name)))
    elif args.what == "seeds":
        seeds(args.work, f"{args.table}-{args.size}-*")
    elif args.what == "prototypes":
        prototypes(table)
    elif args.what == "sheet":
        sheet(table, args.work / "readers.txt")
    else:
        readers(args.work / "readers.txt", args.answers)


if __name__ == "__main__":
    main()
