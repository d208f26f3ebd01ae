"""Forms, their files and scheme strings, and checking a piece against one. Knows no domain."""

from rondel.form.check import Finding, Report, check, validate
from rondel.form.domain import HOLDS, Domain, Relation, Trait, Verdict
from rondel.form.file import load_form, save_form, to_dict, to_toml
from rondel.form.model import MAX_SLOTS, Form, Group, Link, Slot, TraitValue
from rondel.form.named import find_form, named_forms
from rondel.form.scheme import from_scheme, letters

__all__ = [
    "HOLDS",
    "MAX_SLOTS",
    "Domain",
    "Finding",
    "Form",
    "Group",
    "Link",
    "Relation",
    "Report",
    "Slot",
    "Trait",
    "TraitValue",
    "Verdict",
    "check",
    "find_form",
    "from_scheme",
    "letters",
    "load_form",
    "named_forms",
    "save_form",
    "to_dict",
    "to_toml",
    "validate",
]
