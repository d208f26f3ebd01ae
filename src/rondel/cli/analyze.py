"""Find the form of poems: meter, rhyme scheme, refrains and name.

examples:
  rondel analyze ozymandias.txt
  rondel analyze ozymandias.txt -o form.toml
  rondel analyze ozymandias.txt -o form.svg
  rondel analyze poems.jsonl --json"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rich.console import Console
from rich.text import Text

from rondel import Analysis, Poem, RondelError
from rondel.api.reading import save_analysis
from rondel.cli.options import add_json, add_pronunciations
from rondel.cli.terminal import complain
from rondel.errors import located
from rondel.files import refuse_overwriting
from rondel.synthesis import SOLVERS
from rondel.verse.analysis import analyze_poem
from rondel.verse.drawing import colours, printable
from rondel.verse.lexicon import load_lexicon
from rondel.verse.reading import read_poem, read_poems


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a poem as text, or JSON Lines of poems")
    add_json(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="save the form (.toml), or a drawing of it (.svg)")
    parser.add_argument("--solver", choices=SOLVERS, default="auto", help="how prototypes are found (default: auto)")
    add_pronunciations(parser)


def run(args: Namespace) -> int:
    lexicon = load_lexicon(args.pronunciations)
    if args.output:
        if len(args.files) > 1:
            raise RondelError("-o saves the form of one poem; give one file")
        refuse_overwriting(args.output, *args.files, args.pronunciations)
    failures = []

    def skip(error: RondelError) -> None:
        complain(error)
        failures.append(error)

    def report(place: str, poem: Poem) -> None:
        with located(place):
            analysis = analyze_poem(poem, lexicon, args.solver)
        if args.output:
            save_analysis(analysis, args.output)
        if args.json:
            print(json.dumps(analysis.to_dict()))
        else:
            show(analysis)

    for path in args.files:
        try:
            for place, poem in [read_poem(path)] if args.output else read_poems(path, skip=skip):
                try:
                    report(place, poem)
                except RondelError as error:
                    skip(error)
        except RondelError as error:
            skip(error)
    return 2 if failures else 0


def show(analysis: Analysis) -> None:
    text = Text()
    if analysis.poem.title:
        text.append(printable(analysis.poem.title) + "\n", "bold")
    text.append(analysis.summary + "\n")
    width = min(max(map(len, analysis.poem.lines)), 60)
    tints = iter(enumerate(colours(analysis), 1))
    remarks = {r.line: f"  {r.kind} rhyme with {r.answers}" for r in analysis.rhymes if r.kind != "perfect"}
    for at, slot in enumerate(analysis.form.slots, 1):
        for link in (link for link in slot.links if "rhyme" not in link.must[0]):
            remarks[at] = f"  {'repeats' if link.must[0] == 'identical' else 'ends like'} {int(link.to) + 1}"
    for group, stanza, scheme, stress in zip(analysis.form.groups, analysis.stanzas, analysis.schemes, analysis.stress):
        text.append(f"\n     [{printable(group.label)}]\n" if group.label else "\n", "dim")
        for line, letter, beats, (number, tint) in zip(stanza, scheme, stress, tints):
            text.append(f"{number:>3}  ", "dim")
            text.append(f"{letter}  {printable(line):<{width}}", tint)
            text.append(f"  {beats.replace('0', '.').replace('1', '/')}{remarks.get(number, '')}\n", "dim")
    Console(soft_wrap=True).print(text)
