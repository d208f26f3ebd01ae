"""Promises about the package's shape that the import rules cannot state."""

import inspect
import subprocess
import sys
from dataclasses import fields, replace

import numpy as np
import pytest

import rondel
from rondel.api import metaphor, poem, song, tune
from rondel.models.profile import Profile
from rondel.style import load_style
from rondel.verse.domain import verse_form
from rondel.verse.request import PoemRequest
from rondel.verse.taste import Taste
from rondel.verse.writer.briefs import first_search
from rondel.verse.writer.search import PoemSearch
from rondel.verse.writer.word_cache import cached_arrays
from rondel.writers import SYSTEMS, WRITERS, Listener, load_writer


def test_importing_and_writing_load_no_research_and_no_training():
    script = """
import sys, rondel, rondel.cli
rondel.song(words="The sun is low", tune=rondel.tune(seed=0))
print([name for name in sys.modules if name.startswith(("rondel.research", "rondel.training"))])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_every_writer_can_be_loaded_and_takes_the_same_arguments():
    for domain in WRITERS:
        for name in (*WRITERS[domain], *SYSTEMS[domain]):
            assert list(inspect.signature(load_writer(domain, name)).parameters) == ["request", "seeds", "listener"]


@pytest.mark.parametrize(
    ("verb", "options"),
    [(rondel.poem, poem.PoemOptions), (rondel.tune, tune.TuneOptions), (rondel.song, song.SongOptions),
     (rondel.metaphor, metaphor.MetaphorOptions)],
)  # fmt: skip
def test_the_typed_options_are_the_verb_s(verb, options):
    assert set(inspect.signature(verb).parameters) - {"topic", "n"} == set(options.__annotations__)


def test_a_style_is_opened_once(cases, monkeypatch):
    opened = []
    monkeypatch.setattr("rondel.style.damaged_files", lambda *args: opened.append(args) or [])
    rondel.song("rain", form="A", meter="4", style=cases / "awd-lstm-v1", seed=0, effort="fast")
    rondel.tune(style=cases / "style-v1", seed=0, n=2)
    assert len(opened) == 2
    assert load_style(cases / "style-v1") and len(opened) == 3


def test_the_writer_uses_every_weight_of_its_taste_and_follows_a_change(model, lexicon):
    read = set()

    class Watched(Taste):
        def __getattribute__(self, name):
            read.add(name)
            return super().__getattribute__(name)

    def written(taste, form, **options):
        request = PoemRequest(lexicon, Profile(""), "rain", form, include=["cat"], particles=2, taste=taste)
        request = request.with_draft(options["draft"], ()) if options else request
        return str(PoemSearch(request).write(model, [0], Listener())[0])

    written(Watched(), verse_form("triolet", "iambic-trimeter"))
    PoemSearch(PoemRequest(lexicon, Profile(""), form=rondel.forms("sestina"), taste=Watched()))
    draft = ["And the ___ in the street", "___", "___", "___"]
    written(Watched(), verse_form("AABB", "anapestic-trimeter"), draft=draft)
    brief = PoemRequest(lexicon, Profile(""), "Ana leaves", verse_form("AA"), say=["She sails."], particles=2)
    brief = replace(brief, taste=Watched()).with_draft(["The star is bright", "___"], (), [0])
    first_search(brief, 0).write(model, [0], Listener())
    plain = verse_form("AB", "iambic-tetrameter")
    written(Watched(), plain.with_slots(replace(one, traits={**one.traits, "alliteration": 2}) for one in plain.slots))
    assert {field.name for field in fields(Taste)} - read == {"doubted_line", "kept_line_bonus"}
    assert written(Taste(end_question=-30), verse_form("A", "6")).endswith("?")


@pytest.mark.parametrize("damage", ["cut", "extra", "missing", "foreign"])
def test_a_word_index_that_cannot_be_used_is_built_again(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("RONDEL_CACHE", str(tmp_path))
    built = []

    def arrays():
        return cached_arrays("words", "", lambda: built.append(1) or {"a": np.arange(3), "b": np.ones(2)})

    assert (arrays().keys(), arrays().keys(), len(built)) == ({"a", "b"}, {"a", "b"}, 1)
    (path,) = tmp_path.rglob("*.npz")
    with np.load(path) as file:
        stored = dict(file)
    if damage in ("cut", "foreign"):
        path.write_bytes(path.read_bytes()[:-40] if damage == "cut" else b"something else")
    else:
        np.savez(path, **(stored | {"allow": np.array(False)} if damage == "extra" else {"seal": stored["seal"]}))
    assert (arrays().keys(), arrays().keys(), len(built)) == ({"a", "b"}, {"a", "b"}, 2)
