"""Write a poem that keeps a form.

examples:
  rondel poem "rain" --save-form form.toml
  rondel poem "a lighthouse in winter" --form sonnet
  rondel poem "Helen retires" --say "She taught chemistry for thirty years." --say "She will sail to Norway."
  rondel poem "my old bicycle" --like ozymandias.txt
  rondel poem "rain" --form "ABAB CC" --meter trochaic-tetrameter --include umbrella -n 3
  rondel poem --fill draft.txt
  rondel poem --revise poem.txt --form edited.toml"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import rondel
from rondel.cli.options import (
    add_cluster,
    add_drafter,
    add_form,
    add_json,
    add_model,
    add_save_form,
    add_say,
    add_speech,
    add_style,
    add_voice_and_effort,
    given,
)
from rondel.cli.terminal import say, tell, tell_lost, writing
from rondel.formats import Outputs, as_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("topic", nargs="?", metavar="TOPIC", help="what the poem is about")
    shape = parser.add_argument_group("the form")
    add_form(shape)
    shape.add_argument("--like", metavar="FILE", type=Path, help="keep the rhymes, syllables and stresses of this poem")
    shape.add_argument("--acrostic", metavar="TEXT", help="begin each line with a letter of this")
    shape.add_argument("--free", action="store_true", help="keep no form; for a style trained with --method")
    words = parser.add_argument_group("your own words")
    add_say(words)
    words.add_argument("--fill", metavar="FILE", type=Path, help="keep this draft, and write each ___ in it")
    words.add_argument("--revise", metavar="FILE", type=Path, help="mend the lines of this poem that break the form")
    words.add_argument("--strict", action="store_true", help="hold your own lines to what `check --strict` asks")
    for name, text in (("--include", "must appear"), ("--avoid", "must not appear")):
        words.add_argument(name, metavar="WORD", nargs="+", action="extend", default=[], help=f"words that {text}")
    add_speech(words)
    search = parser.add_argument_group("the search")
    add_style(search)
    add_model(search)
    add_drafter(search)
    add_voice_and_effort(search)
    search.add_argument("--particles", metavar="N", type=int, help="the width of the search, in place of the effort's")
    search.add_argument("--seed", metavar="N", type=int, help="the same seed gives the same poem")
    result = parser.add_argument_group("the result")
    result.add_argument("-n", metavar="COUNT", type=int, default=1, help="write this many poems, best first")
    add_cluster(result)
    add_json(result)
    result.add_argument("-o", "--output", metavar="FILE", help="save as .txt or .jsonl, instead of printing")
    add_save_form(result)


def run(args: Namespace) -> int:
    inputs = args.form, args.like, args.fill, args.revise, args.pronunciations
    outputs = Outputs(rondel.Poem, args.n, args.output, args.save_form, inputs, args.json)
    with writing() as (report, show):
        poems = rondel.poem(progress=report, on_lines=show, **given(args, "output", "save_form"))
    outputs.save(poems)
    if args.output is None:
        say(as_text(poems, args.json))
    for number, poem in enumerate(poems, 1):
        place = f"poem {number}, " * (len(poems) > 1)
        if poem.form and poem.form.about and not (args.form or args.like or args.fill):
            tell(f"{place}form: {poem.form.about}")
        tell_lost(poem.said, place)
        for change in () if args.json else poem.changes or ():
            tell(f"Changed: {place}line {change.line}\n  was: {change.was}\n  now: {change.now}")
        for note in poem.notes if poem.score is None else ():  # only Rondel's own writer gives a score
            tell(f"Missed: {place}{note}")
    for note in dict.fromkeys(note for poem in poems for note in poem.notes if poem.score is not None):
        tell(f"Kept as you wrote it: {note}")
    if args.seed is None:
        tell(f"seed: {min(poem.seed or 0 for poem in poems)}")
    return 0
