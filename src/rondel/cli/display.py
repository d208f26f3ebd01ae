"""An analysis as a terminal shows it: a colour for each prototype, and the beats beside each line."""

from rich.console import Console
from rich.text import Text

from rondel import Analysis
from rondel.verse.drawing import colours, printable


def render(analysis: Analysis) -> str:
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
    console = Console(soft_wrap=True)
    with console.capture() as captured:
        console.print(text)
    return captured.get()
