import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM

import rondel
from rondel.formats import as_text
from rondel.models.convert import Adapted
from rondel.models.source import Source
from rondel.prior import load_prior
from rondel.style import ADAPTER, PRIOR, load_style
from rondel.verse.analysis import scheme_of
from rondel.verse.sampling import sampled_forms


@pytest.fixture(scope="module")
def corpus(jigs, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "jigs.abc"
    path.write_text(as_text(jigs[:30]))
    return path


@pytest.fixture(scope="module")
def jig_style(corpus):
    """Trained by a command that is killed once it has the forms, and then run again."""
    path = corpus.with_name("style")
    command = [sys.executable, "-m", "rondel", "train", corpus, "-o", path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Training"))
        process.kill()
    with pytest.raises(rondel.RondelError, match="not finished"):
        load_style(path)
    stages = set()
    rondel.train(corpus, path, progress=lambda stage, share: stages.add(stage))
    assert stages == {"Training prior", "Training melody"}
    return path


def test_a_style_of_thirty_jigs_gives_jigs_back(jig_style):
    tunes = rondel.tune(style=jig_style, n=8, seed=0)
    assert {(str(tune.time), len(tune.bars)) for tune in tunes} == {("6/8", 32)}
    assert sum(tune.bars[:6] == tune.bars[8:14] for tune in tunes) >= 5
    assert all(rondel.check(tune, tune.form, strict=True) for tune in tunes)
    assert rondel.tune(form="jig", seed=0, style=jig_style).notes != rondel.tune(form="jig", seed=0).notes
    assert not list(jig_style.rglob("*.checkpoint*"))


def test_a_style_of_limericks_gives_limericks_back_on_the_fast_path(limericks, small, tmp_path):
    style = load_style(rondel.train(limericks[:30], tmp_path / "lear", model=small, steps=2))
    forms = [next(sampled_forms(load_prior(style.holds(PRIOR)), seed)) for seed in range(20)]
    assert sum(scheme_of(form) == ["AABBA"] and "anapestic" in form.about for form in forms) >= 15

    assert "/" not in (style.holds(ADAPTER) / "adapter_config.json").read_text()  # no folder of the user's is named
    base, name = AutoModelForCausalLM.from_pretrained(small, dtype=torch.float32), "model.layers.3.mlp.up_proj.weight"
    before = base.state_dict()[name].numpy().copy()
    theirs = PeftModel.from_pretrained(base, style.holds(ADAPTER)).merge_and_unload().state_dict()[name].numpy()
    ours = Adapted(Source(small).weights(), style.holds(ADAPTER))[name]
    assert np.abs(ours - theirs).max() < 0.01 * np.abs(theirs - before).max()

    code = "import rondel, sys; p = rondel.poem('a cat', style=sys.argv[1], seed=0, particles=3); "
    code += "assert rondel.check(p, p.form, strict=True) and 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, style.path], check=True)
    with pytest.raises(rondel.RondelError, match="another model"):
        rondel.poem(style=style.path, model="HuggingFaceTB/SmolLM2-360M")


def test_version_1_still_opens(cases):
    tune = rondel.tune(style=cases / "style-v1", seed=0)
    assert (str(tune.time), len(tune.bars)) == ("6/8", 32)


def edit(path, **changes):
    manifest = path / "style.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: edit(path, version=2), "newer Rondel"),
        (lambda path: edit(path, contents="../elsewhere"), "damaged"),
        (lambda path: edit(path, writers=[]), "damaged"),
        (lambda path: (path / "style.json").write_text("{"), "damaged"),
        (lambda path: next(path.glob("*/prior.safetensors")).write_bytes(b"0"), "prior.safetensors is missing or has"),
        (lambda path: edit(path, domain="verse"), "a style of poems"),
        (shutil.rmtree, "no style folder"),
    ],
)
def test_a_style_that_cannot_be_used_says_why(run, cases, tmp_path, harm, message):
    harm(path := shutil.copytree(cases / "style-v1", tmp_path / "style"))
    status, _, err = run("tune", "--style", path)
    assert (status, message in err, err.count("\n")) == (2, True, 1)


def test_training_never_takes_a_folder_that_is_not_a_style(run, corpus, tmp_path):
    (tmp_path / "mine.txt").write_text("keep me")
    for output, message in ((tmp_path, "not a style"), (tmp_path / "mine.txt", "is a file"), (corpus.parent, "corpus")):
        status, _, err = run("train", corpus, "-o", output)
        assert (status, message in err) == (2, True)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("mine.txt", "keep me")]


def test_training_again_replaces_only_the_style_and_mends_a_damaged_one(jig_style, jigs, tmp_path):
    path = shutil.copytree(jig_style, tmp_path / "style")
    (path / "notes.txt").write_text("mine")
    for _ in range(2):
        rondel.train(jigs[30:55], path, steps=0, prior="uniform")
        assert load_style(path).manifest.pieces < 30
        assert len(list(path.glob("learned-*"))) == 1
        next(path.glob("*/prior.safetensors")).write_bytes(b"0")
    assert (path / "notes.txt").read_text() == "mine"


def test_too_few_pieces_are_refused_and_a_bad_one_is_named(run, corpus, jigs, tmp_path):
    with pytest.raises(rondel.RondelError, match="there are 5"):
        rondel.train(jigs[:5] * 10, tmp_path / "few")
    assert not (tmp_path / "few").exists()
    (tmp_path / "more.abc").write_text(corpus.read_text() + "\nX:99\nK:H\nabc\n")
    status, _, err = run("train", tmp_path / "more.abc", "-o", tmp_path / "style", "--steps", 0, "--prior", "uniform")
    assert (status, "tune 99" in err, "Learned from 30 tunes" in err) == (2, True, True)


def test_training_keeps_the_writers_that_a_style_has(jigs, tmp_path):
    rondel.train(jigs[:25], tmp_path, steps=0, prior="uniform", size="smoke")
    rondel.train(jigs[:25], tmp_path, writer=["attention-rnn", "musicvae"], size="smoke")
    whole = load_style(tmp_path).manifest
    assert whole.writers == ["rondel", "attention-rnn", "musicvae"]
    with pytest.raises(rondel.RondelError, match="lose its writer 'attention-rnn'"):
        rondel.train(jigs[:30], tmp_path, steps=0)
    next(tmp_path.glob("*/musicvae.safetensors")).unlink()
    rondel.train(jigs[:25], tmp_path, steps=0, prior="uniform", size="smoke")
    assert load_style(tmp_path).manifest.files.keys() == whole.files.keys()
    edit(tmp_path, version=2)
    with pytest.raises(rondel.RondelError, match="newer"):
        rondel.train(jigs[:25], tmp_path, steps=0, prior="uniform", size="smoke")
    assert len(list(tmp_path.glob("learned-*/*"))) == len(whole.files)


def test_a_style_inside_its_corpus_is_not_read_as_part_of_it_and_a_uniform_one_writes(run, corpus, tmp_path):
    shutil.copy(corpus, tmp_path)
    for _ in range(2):
        status, _, err = run("train", tmp_path, "-o", tmp_path / "mine", "--steps", 0, "--prior", "uniform")
        assert (status, "Learned from 30" in err) == (0, True)
    assert all(rondel.check(tune, tune.form, strict=True) for tune in rondel.tune(style=tmp_path / "mine", n=3, seed=0))
