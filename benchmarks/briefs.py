"""Poems to briefs: write them, make a blind sheet of several writers' poems, and tally the raters' answers.

python benchmarks/briefs.py write development|final POEMS.jsonl [--effort E] [--in-topic] [--every N] [--seed N]
python benchmarks/briefs.py mend development|final POEMS.jsonl [--effort E] [--every N] [--seed N]
python benchmarks/briefs.py ask development|final POEMS.jsonl --drafter URL --drafter-model NAME
python benchmarks/briefs.py vary development|final POEMS.jsonl [--effort E] [--every N]
python benchmarks/briefs.py sheet SHEET POEMS.jsonl...
python benchmarks/briefs.py tally SHEET ANSWERS...

`write` also takes `--language`, `--model` and a drafter, and `ask` has that model write with no help. `vary` writes six
poems to each brief of four lines, and prints the words that end their first lines. `mend` revises drafts with slips:
what each changed line said before is a fact on the sheet. Tune only on the development files. A row of POEMS.jsonl has
`topic`, `facts` and `lines`. If it also has the numbers of its `faulty` lines, the tally says how well the raters
agree.
"""

import argparse
import json
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import rondel

RUBRIC = """Each poem was written to a brief: a topic and some lettered facts. It is to be read out as it stands.
Answer with a row for each poem, in three fields, any of which may be empty:

    12: 3 4 | b | tone

1. The faulty lines. A line is faulty if it is ungrammatical where it stands, makes no sense there, is in a word order
   that nobody would speak, or ends on a word that is there only for the rhyme. Be strict: would the person who asked
   for the poem have to change the line? Being plain or dull is no fault.
2. The facts that the poem does not say truly: left out, changed or reversed. Other words for the same thing are fine.
3. "tone", if the tone does not fit the occasion, or the poem invents a death, an illness or a relative. "foreign", if
   a word other than a name is not of the poem's language.

A poem with nothing wrong is "12: | |"."""


def rows(kind: str, args: argparse.Namespace) -> list[list[str]]:
    name = f"{kind}-{args.split}" if args.language == "en" else f"{kind}-{args.language}-{args.split}"
    text = (Path(__file__).parent / "data" / f"{name}.txt").read_text("utf-8")
    return [row.split(" | ") for row in text.splitlines()[:: args.every]]


def options(shape: str, args: argparse.Namespace) -> dict:
    form, _, meter = shape.partition("; ")
    drafter = {"drafter": args.drafter, "drafter_model": args.drafter_model} if args.drafter else {}
    search = {"effort": args.effort, "seed": args.seed, "language": args.language, "model": args.model}
    return {"form": form, "meter": meter or None, **search, **drafter}


def write(args: argparse.Namespace) -> Iterator[dict]:
    for _, shape, topic, *facts in rows("briefs", args):
        brief = {"topic": f"{topic}. {' '.join(facts)}"} if args.in_topic else {"topic": topic, "say": facts}
        poem = rondel.poem(**brief, **options(shape, args))
        yield {"topic": topic, "facts": facts, "shape": shape, "lines": poem.lines, "said": poem.to_dict().get("said")}


def vary(args: argparse.Namespace) -> Iterator[dict]:
    for _, shape, topic, *facts in rows("briefs", args):
        if len(rondel.forms(shape.partition("; ")[0])) == 4:
            poems = rondel.poem(topic, say=facts, n=6, **options(shape, args))
            print(*{re.findall(r"[\w']+", poem.lines[0].lower())[-1] for poem in poems}, flush=True)
            yield from ({"topic": topic, "facts": facts, "shape": shape, "lines": poem.lines} for poem in poems)


def mend(args: argparse.Namespace) -> Iterator[dict]:
    for shape, *draft in rows("drafts", args):
        lines = rondel.poem(revise=[draft], **options(shape, args)).lines
        changed = {number: was for number, (was, now) in enumerate(zip(draft, lines), 1) if was != now}
        before, after = (
            {word.lower() for word in re.findall(r"[\w']{4,}", " ".join(some))} for some in (changed.values(), lines)
        )
        found = {"topic": "Its facts are lines of a draft", "facts": list(changed.values()), "shape": shape}
        yield found | {"lines": lines, "changed": list(changed), "words": len(before & after) / (len(before) or 1)}


def ask(args: argparse.Namespace) -> Iterator[dict]:
    from openai import OpenAI

    chat = OpenAI(base_url=args.drafter, api_key="none").chat.completions
    for _, shape, topic, *facts in rows("briefs", args):
        form = rondel.forms().get(shape)
        wanted = f"a {shape} ({form.about})" if form else f"a poem that rhymes {shape.replace('; ', ', in ')}"
        task = f"Write {wanted} on this topic: {topic}. It must say: {' '.join(facts)} Reply with the poem only."
        reply = chat.create(
            model=args.drafter_model, messages=[{"role": "user", "content": task}], max_tokens=400, seed=args.seed
        )
        lines = next(rondel.pieces(reply.choices[0].message.content + "\n"))[1].lines
        yield {"topic": topic, "facts": facts, "shape": shape, "lines": lines}


def save(args: argparse.Namespace) -> None:
    with args.poems.open("w", encoding="utf-8") as file:
        start = time.perf_counter()
        for found in args.source(args):
            form, _, meter = found["shape"].partition("; ")
            seconds, kept = time.perf_counter() - start, bool(rondel.check([found["lines"]], form, meter=meter or None))
            print(json.dumps(found | {"seconds": seconds, "kept": kept}), file=file, flush=True)
            start = time.perf_counter()


def sheet(args: argparse.Namespace) -> None:
    poems = [json.loads(row) | {"system": path.stem} for path in args.poems for row in path.read_bytes().splitlines()]
    random.Random(0).shuffle(poems)
    text = [RUBRIC]
    for number, poem in enumerate(poems, 1):
        if isinstance(poem["facts"], str):
            poem["facts"] = re.split(r"(?<=\.) ", poem["facts"])
        text.append(f"\n# {number}. {poem['topic']}")
        text += [f"({chr(ord('a') + at)}) {fact}" for at, fact in enumerate(poem["facts"])]
        text += [f"{at:2} {line}" for at, line in enumerate(poem["lines"], 1)]
    args.sheet.write_text("\n".join(text) + "\n", encoding="utf-8")
    args.sheet.with_suffix(".key.json").write_text(json.dumps(poems), encoding="utf-8")


def tally(args: argparse.Namespace) -> None:
    votes, totals = defaultdict(Counter), defaultdict(Counter)
    for path in args.answers:
        for number, answer in re.findall(r"(?m)^(\d+):(.*)$", path.read_text(encoding="utf-8")):
            votes[int(number)].update({"rated", *answer.replace("|", " ").split()})
    for number, poem in enumerate(json.loads(args.sheet.with_suffix(".key.json").read_bytes()), 1):
        if votes[number].pop("rated", 0) != len(args.answers):
            raise SystemExit(f"poem {number} was not rated once by each rater")
        marks = {mark for mark, count in votes[number].items() if 2 * count > len(args.answers)}
        if "changed" in poem:  # the other lines are the poet's
            marks = {mark for mark in marks if mark.isalpha() or int(mark) in poem["changed"]}
        faulty, total = {int(mark) for mark in marks if mark.isdecimal()}, totals[poem["system"]]
        total.update(kept=poem.get("kept", 0), mended="changed" in poem)
        untrue = [chr(ord("a") + at) in marks for at in range(len(poem["facts"]))]
        total.update(poems=1, usable=not marks, tone="tone" in marks, facts=len(untrue), untrue=sum(untrue))
        total.update(lines=len(poem["lines"]), faulty=len(faulty), last=len(poem["lines"]) in faulty)
        total.update(foreign="foreign" in marks, faithful=poem.get("words", 0) > 0.5 and not any(untrue))
        if "faulty" in poem:
            total.update(labelled=len(poem["faulty"]), both=len(faulty & set(poem["faulty"])))
        for said, wrong in zip(poem.get("said") or (), untrue):
            total.update(reported=1, unnoticed=wrong and bool(said["lines"]), alarms=not wrong and not said["lines"])
    for system, n in sorted(totals.items()):
        print(f"{system}: {n['usable']} of {n['poems']} usable; {n['kept']} in form; {n['tone']} in the wrong tone")
        print(f"  {n['foreign']} have a word of another language")
        if n["mended"]:
            print(f"  {n['faithful']} keep their meaning, and most of their words of four letters or more")
        print(f"  {n['faulty']} of {n['lines']} lines faulty ({n['faulty'] / n['lines']:.1%}); {n['last']} last lines")
        print(f"  {n['facts'] - n['untrue']} of {n['facts']} facts said truly")
        if n["labelled"]:
            print(f"  of {n['labelled']} lines that were labelled faulty before, the raters listed {n['both']}")
        if n["reported"]:
            print(f"  `said` gave lines for {n['unnoticed']} facts that were not, and none for {n['alarms']} that were")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for source in (write, vary, mend, ask):
        one = commands.add_parser(source.__name__)
        one.add_argument("split", choices=("development", "final"))
        one.add_argument("poems", type=Path)
        one.add_argument("--language", default="en", choices=("en", "es", "de"))
        one.add_argument("--model")
        one.add_argument("--effort", default="normal")
        one.add_argument("--every", type=int, default=1, help="take one in so many")
        one.add_argument("--seed", type=int, default=0)
        one.add_argument(
            "--in-topic", action="store_true", help="put the facts in the topic, as any release takes them"
        )
        one.add_argument("--drafter")
        one.add_argument("--drafter-model")
        one.set_defaults(run=save, source=source)
    for run, files in ((sheet, "poems"), (tally, "answers")):
        one = commands.add_parser(run.__name__)
        one.add_argument("sheet", type=Path)
        one.add_argument(files, type=Path, nargs="+")
        one.set_defaults(run=run)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
