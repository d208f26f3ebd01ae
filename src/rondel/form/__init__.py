"""Forms, their files and scheme strings, and judging a piece against one. Knows no domain."""

from rondel.form.check import Finding, Report, check, validate
from rondel.form.contradictions import refuse_contradictions
from rondel.form.domain import HOLDS, Domain, Relation, Trait, Verdict
from rondel.form.drawing import to_svg
from rondel.form.file import load_form, to_dict, to_toml
from rondel.form.model import COPY, MAX_SLOTS, Form, Group, Link, Slot, TraitValue
from rondel.form.named import find_form, named_forms
from rondel.form.revision import Revision, plan_revision
from rondel.form.scheme import from_scheme, letters

__all__ = [
    "COPY", "HOLDS", "MAX_SLOTS", "Domain", "Finding", "Form", "Group", "Link", "Relation", "Report", "Revision",
    "Slot", "Trait", "TraitValue", "Verdict", "check", "find_form", "from_scheme", "letters", "load_form",
    "named_forms", "plan_revision", "refuse_contradictions", "to_dict", "to_svg", "to_toml", "validate",
]  # fmt: skip
