from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import torch

import rondel
from rondel.form import from_scheme, letters
from rondel.models.profile import Profile
from rondel.prior import encode, load_prior
from rondel.prior.readers import LATENT
from rondel.training.prior import NETWORKS, collate, example, fit_prior, measure
from rondel.training.run import SIZES, Run
from rondel.verse import sampling
from rondel.verse.request import PoemRequest
from rondel.verse.writer.search import PoemSearch

SCHEMES = {"ABAB CDCD": 3, "AABB CCDD": 1, "ABBA CDDC": 1, "AAA BB": 1}
CORPUS = [from_scheme(scheme, "any", "same") for scheme, count in SCHEMES.items() for _ in range(count * 5)]


@pytest.fixture(scope="module", params=NETWORKS)
def prior(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("prior") / "prior.safetensors"
    fit_prior(CORPUS, request.param, Run(size=replace(SIZES["cpu"], effort=0.4))).save(path)
    return load_prior(path)


def schemes(prior, count):
    return Counter(letters(form.classes(["same"])) for form in islice(prior.forms(np.random.default_rng(0)), count))


def test_a_prior_gives_its_corpus_back_and_a_uniform_one_does_not(prior):
    known = [scheme.replace(" ", "") for scheme in SCHEMES]
    drawn = schemes(prior, 100)
    assert sum(drawn[scheme] for scheme in known) >= 70
    assert all(drawn[scheme] for scheme in known)
    assert sum(schemes(fit_prior(CORPUS, "uniform"), 100)[scheme] for scheme in known) < 10


def test_numpy_and_pytorch_give_a_form_the_same_cost(prior):
    book, form = prior.codebook, encode(CORPUS[0])
    wanted, costs = iter(index for step in form.steps for index in book.code(step)), []
    latent = np.random.default_rng(1).standard_normal(LATENT, np.float32)

    def force(logits):
        index = next(wanted)
        costs.append(np.logaddexp.reduce(logits) - logits[index])
        return index

    prior.walk(book.outline(form), latent, force)
    model = NETWORKS[prior.kind](book).eval()
    model.load_state_dict({name: torch.from_numpy(value) for name, value in prior.weights.items()})
    batch = collate([example(book, form, model.window)])
    cost = model.given(torch.from_numpy(latent)[None], *batch) if prior.kind == "lstm-vae" else model.nats(*batch)
    assert sum(costs) == pytest.approx(cost.item(), abs=0.02)


def test_the_shipped_latent_is_used():
    figures = measure(load_prior(sampling.SHIPPED_PRIOR), [rondel.forms(name) for name in ("sonnet", "quatrain")])
    assert figures["divergence"] > 1
    prior, rng = load_prior(sampling.SHIPPED_PRIOR), np.random.default_rng(0)
    outline = next(outline for outline in prior.codebook.outlines if outline.shape == (4, 4, 4))
    likeliest = {repr(prior.walk(outline, rng.standard_normal(LATENT, np.float32), np.argmax)) for _ in range(20)}
    assert len(likeliest) >= 5


def test_the_writer_accepts_nearly_every_sampled_form_as_it_comes(lexicon):
    prior, accepted = load_prior(sampling.SHIPPED_PRIOR), set()
    for seed in range(12):
        form = next(sampling.sampled_forms(prior, seed))
        PoemSearch(PoemRequest(lexicon, Profile(""), "", form))
        accepted.add(form.about)
    assert len(accepted) >= 8


def test_a_poem_with_no_form_shows_and_saves_the_one_drawn(run, small, tmp_path):
    poem, form = tmp_path / "poem.txt", tmp_path / "form.toml"
    options = "--model", small, "--particles", 3, "--meter", "iambic-trimeter", "--seed", 3
    status, _, err = run("poem", "rain", *options, "-o", poem, "--save-form", form)
    assert status == 0
    assert f"form: {rondel.load_form(form).about}" in err
    assert "in iambic trimeter" in err
    assert run("check", poem, "--form", form, "--strict")[0] == 0


def test_each_tune_has_a_form_of_its_own_that_its_seed_gives_again(tmp_path):
    tunes = rondel.tune(n=5, seed=0, save_form=tmp_path / "form.toml")
    assert len({str(tune.form) for tune in tunes}) == 5
    assert all(rondel.check(tune, tune.form, strict=True) for tune in tunes)
    assert rondel.tune(seed=2) == tunes[2]
    assert rondel.load_form(tmp_path / "form.toml") == tunes[0].form


@pytest.mark.parametrize("wishes", [("6/8", "Dmix", 16), ("12/8", "F#m", 32), ("3/4", "G", 13), ("4/4", "C", 48)])
def test_a_sampled_tune_has_the_time_key_and_length_asked_for(wishes):
    tune = rondel.tune(time=wishes[0], key=wishes[1], bars=wishes[2], seed=1)
    assert (str(tune.time), str(tune.key), len(tune.bars)) == wishes


def test_a_damaged_prior_is_named(tmp_path):
    (tmp_path / "prior").write_bytes(sampling.SHIPPED_PRIOR.read_bytes()[:5000])
    with pytest.raises(rondel.RondelError, match="damaged"):
        load_prior(tmp_path / "prior")
