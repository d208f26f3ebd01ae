"""What commit 29065e3 saved opens whole. That commit made every file in `tests/cases/29065e3`."""

import json
import shutil

import numpy as np
import pytest

import rondel
from rondel.form import to_toml
from rondel.models.profile import choose_profile
from rondel.style import load_style
from rondel.web.exports import export, formats_of
from rondel.web.store import PieceStore
from rondel.web.view import view_of


@pytest.fixture(scope="module")
def saved(cases):
    return cases / "29065e3"


@pytest.mark.parametrize("name", ["ballad", "petrarchan", "prototypes"])
def test_a_form_file_loses_nothing(saved, name):
    path = saved / "forms" / f"{name}.toml"
    assert to_toml(rondel.forms(path)) == path.read_text("utf-8")


def test_a_form_s_prototypes_are_written_again(saved):
    form = rondel.load_form(saved / "forms" / "prototypes.toml")
    assert form.prototypes
    assert rondel.check(rondel.tune(form=form, seed=0), form, strict=True)


@pytest.mark.parametrize("method", ["mle", "gumbel-gan", "creative-gan"])
def test_a_generator_gives_the_logits_that_it_gave(saved, method):
    model = choose_profile(load_style(saved / method), None).load()
    then = json.loads((saved / "logits.json").read_bytes())[method]
    assert model.network.start(model.encode("The cat"))[1][:6] == pytest.approx(then, abs=1e-3)
    poem = rondel.poem("rain", form="A", meter="6", style=saved / method, seed=0, particles=4)
    assert rondel.check(poem, poem.form, strict=True)


def test_an_adapter_is_applied_and_its_style_draws_a_form(saved, model):
    adapted, tokens = choose_profile(load_style(saved / "lora"), None).load(), model.encode("Collected Poems")
    assert np.abs(adapted.network.start(tokens)[1] - model.network.start(tokens)[1]).max() > 0.1
    poem = rondel.poem("rain", style=saved / "lora", meter="4", seed=0, particles=2)
    assert rondel.check(poem, poem.form, strict=True)


def test_a_style_of_tunes_writes_with_its_own_network_and_with_the_paper_s(saved):
    own = rondel.tune(style=saved / "tunes", form="jig", seed=0)
    assert rondel.check(own, "jig", strict=True)
    assert own.notes != rondel.tune(form="jig", seed=0).notes
    assert len(rondel.tune(style=saved / "tunes", writer="attention-rnn", seed=0).bars) == 16


def test_studio_pieces_keep_every_step_of_their_history(saved, tmp_path):
    store = PieceStore(shutil.copytree(saved / "studio", tmp_path / "studio"))
    assert len(store.names()) == 3
    for name in store.names():
        history, then = store.load(name), json.loads((store.folder / f"{name}.json").read_bytes())
        assert history.model_dump(mode="json", exclude_unset=True) == then
        assert len(history.past) > 1
        for draft in history.past + history.future:
            assert [part["text"] for part in view_of(draft, 800)["parts"]] == list(draft.parts)
            assert all(export(draft, name) for name in formats_of(draft) if name != "wav")
