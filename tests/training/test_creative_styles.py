"""A style with a generator of its own: trained by each method, and writing in a form, freely and in metaphors."""

import gzip
import json
import shutil
import subprocess
import sys

import pytest
from safetensors.numpy import load_file

import rondel
from rondel.formats.prose import read_prose
from rondel.languages.en.tables import table
from rondel.languages.en.words import split_words
from rondel.models.generator import load_generator
from rondel.research.poem_corpus import records
from rondel.style import GENERATOR, load_style, save_style
from rondel.training.creative.generator import Generator
from rondel.training.creative.style import SHIPPED
from rondel.training.creative.text import as_text, stream
from rondel.training.loop import load_network


@pytest.fixture(scope="module")
def style(limericks, tmp_path_factory):
    return rondel.train(limericks[:40], tmp_path_factory.mktemp("style"), method="mle", prior="uniform", steps=20)


def test_a_generator_learns_its_corpus(style, limericks):
    folder = load_style(style).folder
    unseen = stream([as_text(poem.stanzas) for poem in limericks[-30:]], load_generator(folder).tokenizer)
    before, after = (
        load_network(Generator, p).nats(unseen) for p in (SHIPPED / "awd-lstm.safetensors", folder / GENERATOR)
    )
    assert after < 0.96 * before


def test_it_writes_in_any_form_and_in_its_own(style):
    assert rondel.check(rondel.poem("rain", form="limerick", style=style, seed=1), "limerick", strict=True)
    unasked = rondel.poem(style=style, seed=1, include="walrus")
    assert rondel.check(unasked, unasked.form, strict=True) and "walrus" in str(unasked).lower()


def test_it_writes_freely_in_words_and_whole_sentences(style, run):
    status, out, _ = run("poem", "the rain", "--free", "--style", style, "-n", 6, "--seed", 1, "--json")
    poems = list(map(json.loads, out.splitlines()))
    assert status == 0 and len({str(poem["stanzas"]) for poem in poems}) == 6
    known = {word.lower() for word in (*table("words"), *load_style(style).manifest.words)}
    for poem in poems:
        lines = [line for stanza in poem["stanzas"] for line in stanza]
        assert lines[0].startswith("The rain ") and lines[-1][-1] in ".!?" and poem["form"] and len(lines) > 1
        assert {word.key for line in lines for word in split_words(line)} <= known
    assert rondel.poem("the rain", free=True, style=style, seed=3).stanzas == poems[2]["stanzas"]


def test_it_writes_metaphors(style):
    written = rondel.metaphor("memory", n=3, style=style, seed=1)
    assert len(set(map(str, written))) == 3 and all(str(one).startswith("Memory is ") for one in written)


def test_the_curves_are_kept_and_may_be_deleted(style, tmp_path):
    copy = load_style(shutil.copytree(style, tmp_path / "copy"))
    assert [path.name for path in (copy.folder / "curves" / "mle").iterdir()] == ["events.out.tfevents"]
    shutil.rmtree(copy.folder / "curves")
    assert load_style(copy.path).holds(GENERATOR)


def test_training_again_mends_a_lost_tokenizer(style, limericks, tmp_path):
    copy = load_style(shutil.copytree(style, tmp_path / "copy"))
    copy.holds("tokenizer.json").unlink()
    rondel.train(limericks[:40], copy.path, method="mle", prior="uniform", steps=20)
    assert load_style(copy.path).manifest.files == copy.manifest.files


def test_weights_that_do_not_fit_are_called_damaged(style, tmp_path):
    copy = load_style(shutil.copytree(style, tmp_path / "copy"))
    shutil.copy(copy.folder / "prior.safetensors", copy.folder / GENERATOR)
    save_style(copy.path, copy.manifest)
    with pytest.raises(rondel.RondelError, match="the style is damaged"):
        rondel.poem(style=copy.path, form="couplet")


def test_each_method_gives_other_weights_and_a_corpus_needs_no_forms(data, tmp_path, run):
    corpus = tmp_path / "similes.jsonl"
    corpus.write_text("".join(json.dumps(row) + "\n" for row in list(records(data, "similes_kleiser"))[:24]))
    found = []
    for method in ("mle", "Gumbel-GAN", "creative-gan"):
        options = "--method", method, "--encoder", "transformer-xl", "--size", "smoke", "--prior", "uniform"
        assert run("train", corpus, "-o", tmp_path / "style", *options)[0] == 0
        found.append(load_file(load_style(tmp_path / "style").holds(GENERATOR))["bias"].tobytes())
    assert len(set(found)) == 3
    assert rondel.check(rondel.poem(form="couplet", style=tmp_path / "style", seed=1), "couplet")


@pytest.mark.parametrize(
    ("name", "logits"), [("awd-lstm-v1", [-0.742, -3.480, -3.482]), ("transformer-xl-v1", [-2.2, -5.484, -5.044])]
)
def test_released_generators_say_what_they_said(cases, name, logits):
    model = load_generator(load_style(cases / name).folder)
    assert model.network.start(model.encode("The rain\nIs here"))[1][:3] == pytest.approx(logits, abs=2e-3)


def test_a_generator_writes_without_pytorch(cases):
    script = (
        "import sys, rondel; print(rondel.poem(form='couplet', style=sys.argv[1], seed=1));"
        "assert 'torch' not in sys.modules"
    )
    out = subprocess.check_output([sys.executable, "-c", script, cases / "awd-lstm-v1"], encoding="utf-8")
    assert rondel.check(out, "couplet")


def test_prose_is_the_same_however_it_was_saved(tmp_path):
    paragraphs = [f"Café number {n} " + "was open all night " * 50 for n in range(40)]
    (tmp_path / "books").mkdir()
    (tmp_path / "books" / "README.md").write_text("Not prose")
    wrapped = "\r\n \r\n".join(text.replace("night ", "night\r\n") for text in paragraphs)
    (tmp_path / "books" / "one.TXT").write_bytes(wrapped.encode("cp1252"))
    rows = "".join(json.dumps({"stanzas": [[text]]}) + "\n" for text in paragraphs)
    (tmp_path / "books.jsonl.gz").write_bytes(gzip.compress(rows.encode()))
    assert read_prose(tmp_path / "books") == read_prose(tmp_path / "books.jsonl.gz")
    assert len(read_prose(tmp_path / "books")) == 4


def test_pretraining_on_the_users_prose(data, limericks, tmp_path):
    chapters = list(records(data, "prose"))[:2]
    (tmp_path / "prose.txt").write_text("\n\n".join(p[0] for c in chapters for p in c["stanzas"]), encoding="utf-8")
    options = {"method": "mle", "size": "smoke", "prior": "uniform", "prose": tmp_path / "prose.txt"}
    style = load_style(rondel.train(limericks[:22], tmp_path / "style", **options))
    assert load_file(style.holds(GENERATOR))["reader.embedding"].shape == (512, 16)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "creative"}, "Did you mean 'creative-gan'"),
        ({"method": "mle", "encoder": "lstm"}, "Did you mean 'awd-lstm'"),
        ({"encoder": "awd-lstm"}, "need a --method"),
        ({"method": "mle", "model": "gpt2"}, "takes no --model"),
        ({"method": "mle", "steps": 0}, "0 steps"),
        ({"method": "mle", "size": "paper"}, "needs --prose"),
        ({"method": "mle", "prose": __file__}, "too little prose"),
        ({"method": "mle", "writer": "gpt2"}, "add it to --writer"),
    ],
)
def test_options_that_do_not_fit_are_refused_before_any_work(options, message, sonnet, tmp_path):
    poems = [rondel.Poem([[line, f"And {n} more"]]) for n in range(2) for line in sonnet.splitlines() if line]
    with pytest.raises(rondel.RondelError, match=message):
        rondel.train(poems, tmp_path / "style", **options)
    assert not (tmp_path / "style").exists()


def test_tunes_have_no_method(jigs, tmp_path):
    with pytest.raises(rondel.RondelError, match="for poems, not tunes"):
        rondel.train(jigs, tmp_path / "style", method="creative-gan")


def test_writing_options_that_do_not_fit_are_refused(cases):
    style = cases / "awd-lstm-v1"
    for options, message in (
        ({"free": True}, "needs a --style"),
        ({"free": True, "style": style, "form": "sonnet"}, "with --form"),
        ({"style": style, "model": "gpt2"}, "network of its own"),
    ):
        with pytest.raises(rondel.RondelError, match=message):
            rondel.poem(**options)
