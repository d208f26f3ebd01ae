"""An analysis as a terminal shows it: a colour for each prototype."""

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from rondel import Analysis, TuneAnalysis
from rondel.files import printable
from rondel.form.model import cut
from rondel.form.palette import colours
from rondel.music.abc.writer import bar_to_abc
from rondel.music.domain import miscounted


def render(analysis: Analysis | TuneAnalysis) -> str:
    console = Console(soft_wrap=True)
    with console.capture() as captured:
        console.print(_poem(analysis) if isinstance(analysis, Analysis) else _tune(analysis))
    return captured.get()


def _tune(analysis: TuneAnalysis) -> Text:
    """Each bar is shown after the number of its prototype."""
    tune, text = analysis.tune, Text()
    text.append(printable(tune.title) + "\n" if tune.title else "", "bold")
    text.append(analysis.summary + "\n" + f"melody: {printable(tune.melody)}\n" * bool(tune.melody))
    for number, verdict in miscounted(tune.bars):
        text.append(f"bar {number} {verdict.reason}\n")
    cells = [bar_to_abc(bar).partition(" ")[2] for bar in tune.bars]
    width, tints = min(max(map(len, cells)), 22), colours(analysis.prototype_of)
    for label, numbers in zip(analysis.phrases, cut(range(len(cells)), analysis.form.shape)):
        for place, at in enumerate(numbers):
            if place % 4 == 0:
                text.append(f"\n{'' if place else label:<4}", "bold")
                text.append(f"{at + 1:>3} ", "dim")
            text.append("| ", "dim")
            text.append(f"{f'({analysis.prototype_of[at] + 1})':>4} {cells[at]:<{width}} ", tints[at])
    return text.append("\n")


def _poem(analysis: Analysis) -> Text:
    text = Text()
    if analysis.poem.title:
        text.append(printable(analysis.poem.title) + "\n", "bold")
    text.append(analysis.summary + "\n")
    width = min(max(map(cell_len, analysis.poem.lines)), 60)
    tints = iter(enumerate(colours(analysis.prototype_of), 1))
    remarks = {r.line: f"  {r.kind} rhyme with {r.answers}" for r in analysis.rhymes if r.kind != "perfect"}
    for at, slot in enumerate(analysis.form.slots, 1):
        for link in (link for link in slot.links if "rhyme" not in link.must[0]):
            remarks[at] = f"  {'repeats' if link.must[0] == 'identical' else 'ends like'} {int(link.to) + 1}"
    for group, stanza, scheme, stress in zip(analysis.form.groups, analysis.stanzas, analysis.schemes, analysis.stress):
        text.append(f"\n     [{printable(group.label)}]\n" if group.label else "\n", "dim")
        for line, letter, beats, (number, tint) in zip(stanza, scheme, stress, tints):
            text.append(f"{number:>3}  ", "dim")
            text.append(f"{letter}  {printable(line)}{' ' * (width - cell_len(printable(line)))}", tint)
            text.append(f"  {beats.replace('0', '.').replace('1', '/')}{remarks.get(number, '')}\n", "dim")
    return text
