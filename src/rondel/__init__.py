"""Rondel finds the form of a poem or a tune, lets you edit it, and writes new ones that keep it exactly."""

from rondel.api.analyze import analyze
from rondel.api.check import check
from rondel.api.evaluate import evaluate
from rondel.api.forms import forms, save_form
from rondel.api.metaphor import metaphor
from rondel.api.poem import poem
from rondel.api.reproduce import reproduce
from rondel.api.rhymes import rhymes
from rondel.api.song import song
from rondel.api.suggest import suggest
from rondel.api.train import train
from rondel.api.tune import tune
from rondel.errors import RondelError
from rondel.form import Form, Group, Link, Report, Slot, load_form
from rondel.formats import pieces
from rondel.music.analysis import TuneAnalysis
from rondel.music.tune import Tune
from rondel.songs.song import Song
from rondel.synthesis import Solution, synthesize
from rondel.verse.analysis import Analysis
from rondel.verse.poem import Poem
from rondel.web import studio

__version__ = "0.1.0"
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
    "Song",
    "Tune",
    "TuneAnalysis",
    "analyze",
    "check",
    "evaluate",
    "forms",
    "load_form",
    "metaphor",
    "pieces",
    "poem",
    "reproduce",
    "rhymes",
    "save_form",
    "song",
    "studio",
    "suggest",
    "synthesize",
    "train",
    "tune",
]
