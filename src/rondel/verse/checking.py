"""Judge a poem against a form."""

from dataclasses import replace

from rondel.form import Form, Report, check
from rondel.verse.domain import verse_domain
from rondel.verse.language import require_english
from rondel.verse.lexicon import Lexicon
from rondel.verse.poem import Poem
from rondel.verse.scansion import scan


def check_poem(poem: Poem, form: Form, lexicon: Lexicon, strict: bool = False) -> Report:
    stanzas = poem.parts(lexicon)
    require_english([line for stanza in stanzas for line in stanza])
    domain = verse_domain(lexicon)
    report = check(stanzas, form, domain, strict)
    if report or strict or not any(slot.traits.get("any_meter") for slot in form.slots):
        return report
    # A villanelle is usually in pentameter, but one that keeps to another meter is a villanelle too.
    scansion = scan(stanzas)
    if scansion.prevailing is None:
        return report
    own = {"meter": str(scansion.prevailing), "loose": scansion.style.loose and scansion.prevailing.triple}
    slots = (replace(s, traits={**s.traits, **own}) if s.traits.get("any_meter") else s for s in form.slots)
    return min(report, check(stanzas, form.with_slots(slots), domain), key=lambda found: len(found.faults))
