"""Scheme strings such as "ABAB CDCD": like letters are related, and a space ends a group."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from string import ascii_lowercase, ascii_uppercase

from rondel.errors import RondelError
from rondel.form.model import Form, Group, Link, Slot, cut


def from_scheme(scheme: str, domain: str, relation: str) -> Form:
    """The form in which each slot has `relation` with the last one of its letter. Case is ignored."""
    if stray := re.search(r"[^A-Za-z\s]", scheme):
        raise RondelError(f"a scheme is made of letters and spaces, but this one has {stray[0]!r}")
    groups = scheme.upper().split()
    last: dict[str, int] = {}
    slots = []
    for index, letter in enumerate("".join(groups)):
        slots.append(Slot(links=(Link(last[letter], (relation,)),) if letter in last else ()))
        last[letter] = index
    return Form(domain, tuple(map(Group, cut(slots, map(len, groups)))))


def variant_forms(form: Form) -> Iterator[Form]:
    """The form with each of its variants in place of its links, which lend them their relation."""
    relations = {name for slot in form.slots for link in slot.links for name in link.must}
    for scheme in form.variants:
        if len(relations) != 1:
            raise RondelError("only a form whose links all require one relation can have variants")
        other = from_scheme(scheme, form.domain, *relations)
        if len(other) != len(form):
            raise RondelError(f"the variant {scheme!r} has {len(other)} slots and the form {len(form)}")
        yield form.with_slots(replace(own, links=new.links) for own, new in zip(form.slots, other.slots))


def letters(classes: Iterable[Hashable]) -> str:
    """A letter for each item, in order of first appearance: A to Z, a to z, then other alphabets."""
    beyond = (chr(code) for code in range(0x100, 0xD800) if chr(code).isalpha())
    latin = iter(ascii_uppercase + ascii_lowercase)
    given: dict[Hashable, str] = {}
    result = []
    for item in classes:
        if item not in given:
            given[item] = next(latin, None) or next(beyond)
        result.append(given[item])
    return "".join(result)
