"""Rondel finds the form of a poem, lets you edit it, and writes new poems that keep it exactly."""

from rondel.api.reading import analyze, check, forms
from rondel.api.writing import poem
from rondel.errors import RondelError
from rondel.form import Form, Group, Link, Report, Slot, load_form, save_form
from rondel.synthesis import Solution, synthesize
from rondel.verse.analysis import Analysis
from rondel.verse.poem import Poem

__all__ = [
    "Analysis",
    "Form",
    "Group",
    "Link",
    "Poem",
    "Report",
    "RondelError",
    "Slot",
    "Solution",
    "analyze",
    "check",
    "forms",
    "load_form",
    "poem",
    "save_form",
    "synthesize",
]
