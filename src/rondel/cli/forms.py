"""List the named forms, or show one.

examples:
  rondel forms
  rondel forms villanelle
  rondel forms sonnet -o mine.toml"""

from argparse import ArgumentParser, Namespace

import rondel
from rondel.cli.terminal import say
from rondel.formats import Output, as_text
from rondel.verse.analysis import scheme_of


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="a name, a scheme or a form file")
    parser.add_argument("--toml", action="store_true", help="print the form's file")
    parser.add_argument("-o", "--output", metavar="FILE", help="save the form's file, to edit")


def run(args: Namespace) -> int:
    if args.name is None:
        if args.toml or args.output:
            raise rondel.RondelError("name the form to save, as in: rondel forms sonnet -o mine.toml")
        for name, form in rondel.forms().items():
            print(f"{name:<18}{len(form):>3} {'lines' if form.domain == 'verse' else 'bars':<7}{form.about}")
        return 0
    form = rondel.forms(args.name)
    if args.output:
        Output(args.output, rondel.Form, inputs=[args.name]).save([form])
    elif args.toml:
        say(as_text([form]))
    else:
        scheme = scheme_of(form) if form.domain == "verse" else [group.label for group in form.groups]
        say(f"{form}\n\nscheme: {' '.join(scheme)}\n")
    return 0
