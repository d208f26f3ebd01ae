"""Judge a piece against a form."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from rondel.errors import RondelError, unknown
from rondel.form.domain import HOLDS, Domain, Part
from rondel.form.model import Form, Link
from rondel.form.scheme import variant_forms


@dataclass(frozen=True)
class Finding:
    """`number` counts the piece's parts from 1, and is None for the piece as a whole."""

    number: int | None
    rule: str
    message: str


@dataclass(frozen=True)
class Report:
    """True when the form holds. Licences are departures that a good writer may take."""

    faults: tuple[Finding, ...] = ()
    licences: tuple[Finding, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.faults

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join(fault.message for fault in self.faults) or "The form holds."

    def to_dict(self) -> dict[str, Any]:
        return {"ok": self.ok} | asdict(self)


def validate(form: Form, domain: Domain[Part]) -> None:
    """Refuse a form that names what the domain lacks, or that asks for a relation and against it."""
    if form.domain != domain.name:
        raise RondelError(f"this is a form for {form.domain!r}, not for {domain.name!r}")
    for number, slot in enumerate(form.slots, 1):
        try:
            for name, value in slot.traits.items():
                if name not in domain.traits:
                    raise unknown("trait", name, domain.traits)
                domain.traits[name].parse(value)
            for name in (name for link in slot.links for name in link.must + link.must_not):
                if name not in domain.relations:
                    raise unknown("relation", name, domain.relations)
        except RondelError as error:
            raise RondelError(f"{domain.part} {number} of the form: {error}") from error
        required = {(link.to, name) for link in slot.links for name in link.must}
        for link in slot.links:
            for name in link.must_not:
                if (link.to, name) in required:
                    raise RondelError(
                        f"the form contradicts itself: {domain.part} {number} both must and must not "
                        f"have '{name}' with {_target(link, domain)}"
                    )


def check(piece: Sequence[Sequence[Part]], form: Form, domain: Domain[Part], strict: bool = False) -> Report:
    """Judge a piece, given as groups of parts. With `strict`, licences are faults and variants do not count."""
    validate(form, domain)
    form = form.with_length(sum(map(len, piece)))
    reports = []
    for candidate in (form,) if strict else (form, *variant_forms(form)):
        found = list(_findings(piece, candidate, domain))
        bar = 1 if strict else HOLDS
        faults = tuple(finding for degree, finding in found if degree < bar)
        reports.append(Report(faults, tuple(finding for degree, finding in found if bar <= degree < 1)))
    return min(reports, key=lambda report: len(report.faults))


def _target(link: Link, domain: Domain[Part]) -> str:
    return f"{domain.part} {link.to + 1}" if isinstance(link.to, int) else f"prototype {link.to}"


def _findings(piece: Sequence[Sequence[Part]], form: Form, domain: Domain[Part]) -> Iterator[tuple[float, Finding]]:
    parts = [part for group in piece for part in group]
    shape = tuple(map(len, piece))
    if len(parts) != len(form):
        wanted = f"a multiple of {form.period}" if form.period else len(form)
        yield 0, Finding(None, "length", f"the form asks for {wanted} {domain.part}s; this has {len(parts)}")
    elif shape != form.shape:
        have, want = ("+".join(map(str, sizes)) for sizes in (shape, form.shape))
        yield HOLDS, Finding(None, "groups", f"the {domain.group}s are {have}, where the form has {want}")
    prototypes = {name: domain.parse(text) for name, text in form.prototypes.items()}
    for number, (part, slot) in enumerate(zip(parts, form.slots), 1):
        place = f"{domain.part} {number}"
        for name in slot.traits:
            if judge := domain.traits[name].judge:
                degree, reason = judge(part, slot.traits)
                yield degree, Finding(number, name, f"{place}: {reason}")
        for link in slot.links:
            other = parts[link.to] if isinstance(link.to, int) else prototypes[link.to]
            for name in link.must + link.must_not:
                relation = domain.relations[name]
                degree = relation.degree(part, other)
                forbidden = name in link.must_not
                if degree >= HOLDS if forbidden else degree < 1:
                    plain = f"'{name}' {'holds' if degree >= HOLDS else 'does not hold'}"
                    reason = relation.explain(part, other) if relation.explain else plain
                    message = f"{place}: {reason} ({_target(link, domain)})"
                    message += ", which the form forbids" * forbidden
                    yield 0 if forbidden else degree, Finding(number, name, message)
    for named, (degree, reason) in domain.review(parts, form.slots) if domain.review else ():
        yield degree, Finding(named, "whole", f"{domain.part} {named}: {reason}" if named else reason)
