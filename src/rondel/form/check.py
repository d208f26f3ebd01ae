"""The one judge of a piece against a form. The command, the writers and the studio all ask it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from rondel.errors import RondelError, unknown
from rondel.form.domain import HOLDS, Domain, Groups, Part
from rondel.form.file import to_dict
from rondel.form.model import Form, Link
from rondel.form.scheme import variant_forms

State = Literal["holds", "licence", "fault"]


@dataclass(frozen=True)
class Finding:
    """`number` counts the piece's parts from 1, and is None for the piece as a whole.

    `reason` is the `message` without the names of the parts. `link` is the part's link that it is about, if any.
    """

    number: int | None
    rule: str
    message: str
    state: State
    reason: str
    link: Link | None = None


@dataclass(frozen=True, repr=False)
class Report:
    """True when the form holds. Licences are departures that a good writer may take.

    `findings` also has what holds. `form` is the variant of the form, and the meter, that the piece comes closest to.
    `set_aside` has any words of its page that were not taken for verse, and `language` the code of a poem's.
    """

    findings: tuple[Finding, ...]
    form: Form
    set_aside: tuple[str, ...] = ()
    language: str = ""

    @property
    def faults(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.state == "fault")

    @property
    def licences(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.state == "licence")

    @property
    def ok(self) -> bool:
        return not self.faults

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"Report(faults={[one.message for one in self.faults]}, licences={len(self.licences)})"

    def __str__(self) -> str:
        return "\n".join(fault.message for fault in self.faults) or "The form holds."

    def to_dict(self) -> dict[str, Any]:
        def rows(findings: Sequence[Finding]) -> tuple[dict[str, Any], ...]:
            return tuple({"number": one.number, "rule": one.rule, "message": one.message} for one in findings)

        verdict = {"ok": self.ok, "faults": rows(self.faults), "licences": rows(self.licences)}
        aside: dict[str, Any] = {"set_aside": list(self.set_aside)} if self.set_aside else {}
        aside |= {"language": self.language} if self.language else {}
        return verdict | {"name": self.form.name or None, "form": to_dict(self.form)} | aside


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


def check(piece: Groups[Part], form: Form, domain: Domain[Part], strict: bool = False) -> Report:
    """Judge a piece, given as groups of parts. A part that is None is not judged, nor are its links.

    With `strict`, licences are faults, and the form's variants and the domain's other readings do not count.
    """
    validate(form, domain)
    reports = []
    for parts, asked in domain.readings(piece, form) if domain.readings and not strict else [(piece, form)]:
        asked = asked.with_length(sum(map(len, parts)))
        for variant in (asked,) if strict else (asked, *variant_forms(asked)):
            reports.append(Report(tuple(findings(parts, variant, domain, strict)), variant))
            if reports[-1]:
                return reports[-1]
    return min(reports, key=lambda report: len(report.faults))


def _target(link: Link, domain: Domain[Part]) -> str:
    return f"{domain.part} {link.to + 1}" if isinstance(link.to, int) else f"prototype {link.to}"


def findings(
    piece: Groups[Part], form: Form, domain: Domain[Part], strict: bool = False, every_link: bool = False
) -> Iterator[Finding]:
    """Against this form exactly, with none of its variants.

    One part that drops out of a chain, such as a rhyme, is one fault: the next may answer the part before it instead.
    That is not allowed if `every_link` is to be judged as it stands.
    """

    def found(
        number: int | None, rule: str, degree: float, reason: str, link: Link | None = None, to: Link | None = None
    ) -> Finding:
        forbids = ", which the form forbids" * bool(link and rule in link.must_not and not degree)
        target = f" ({_target(to or link, domain)})" if link else ""
        message = f"{domain.part} {number}: " * bool(number) + reason + target + forbids
        state: State = "holds" if degree >= 1 else "fault" if strict or degree < HOLDS else "licence"
        return Finding(number, rule, message, state, reason + forbids, link)

    parts, shape = [part for group in piece for part in group], tuple(map(len, piece))
    if len(parts) != len(form):
        wanted = f"a multiple of {form.period}" if form.period else len(form)
        yield found(None, "length", 0, f"the form asks for {wanted} {domain.part}s; this has {len(parts)}")
    elif shape != form.shape:
        have, want = ("+".join(map(str, sizes)) for sizes in (shape, form.shape))
        yield found(None, "groups", HOLDS, f"the {domain.group}s are {have}, where the form has {want}")
    targets: dict[int | str, Part | None] = {name: domain.parse(text) for name, text in form.prototypes.items()}
    targets.update(enumerate(parts))
    missed: dict[tuple[int | str, str], tuple[Link, Part]] = {}  # by a part and a relation: what it fails to answer
    for number, (part, slot) in enumerate(zip(parts, form.slots), 1):
        if part is None:
            continue
        for name in slot.traits:
            if judge := domain.traits[name].judge:
                yield found(number, name, *judge(part, slot.traits))
        for link in slot.links:
            if (target := targets[link.to]) is None:
                continue
            for name in link.must + link.must_not:
                relation, to, other = domain.relations[name], link, target
                degree = relation.degree(part, other)
                if degree < 1 and relation.transitive and name in link.must and not every_link:
                    if (past := missed.get((link.to, name))) and relation.degree(part, past[1]) == 1:
                        degree, (to, other) = 1, past
                    else:
                        missed[number - 1, name] = link, target
                plain = f"'{name}' {'holds' if degree >= HOLDS else 'does not hold'}"
                reason = relation.explain(part, other) if relation.explain else plain
                yield found(number, name, degree if name in link.must else degree < HOLDS, reason, link, to)
    for named, verdict in domain.review(parts, form.slots) if domain.review else ():
        yield found(named, "whole", *verdict)
