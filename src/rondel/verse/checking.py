"""Judge a poem against a form."""

from collections import Counter, defaultdict
from dataclasses import replace

from rondel.form import Form, Report, TraitValue, check
from rondel.languages.en.detection import require_english
from rondel.languages.en.lexicon import Lexicon
from rondel.languages.en.scansion import scan
from rondel.languages.meter import Meter
from rondel.verse.domain import ECHOES, verse_domain
from rondel.verse.naming import unfolded
from rondel.verse.poem import Poem


def check_poem(poem: Poem, form: Form, lexicon: Lexicon, strict: bool = False) -> Report:
    stanzas = poem.parts(lexicon)
    require_english([line for stanza in stanzas for line in stanza])
    if form.name == "limerick" and not strict:
        stanzas = [unfolded(stanza) for stanza in stanzas]
    domain = verse_domain(lexicon)
    report = check(stanzas, form, domain, strict)
    if report or strict or not any(slot.traits.get("any_meter") for slot in form.slots):
        return report
    # A villanelle is usually in pentameter, but one that keeps to another meter is a villanelle too.
    scansion = scan(stanzas)
    fitted = form.with_length(len(poem.lines))
    if scansion.prevailing is None or len(fitted) != len(poem.lines):
        return report
    classes = fitted.classes(ECHOES)
    heard: dict[int, Counter[Meter]] = defaultdict(Counter)
    for rhyme, meter in zip(classes, scansion.meters):
        heard[rhyme][meter] += 1
    slots = []
    for slot, rhyme in zip(fitted.slots, classes):
        # Lines that rhyme are expected to match, though they may be longer or shorter than the others.
        meter, votes = heard[rhyme].most_common(1)[0]
        own: dict[str, TraitValue] = {
            "meter": str(meter if meter.foot and votes > 1 else scansion.prevailing),
            "loose": scansion.style.loose and (meter.triple or len(classes) >= 8),
        }
        slots.append(replace(slot, traits={**slot.traits, **own}) if slot.traits.get("any_meter") else slot)
    return min(report, check(stanzas, fitted.with_slots(slots), domain), key=lambda found: len(found.faults))
