"""Saving loses nothing that was there, and writes only the format that a name asks for."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import rondel
from rondel import backups
from rondel.formats import as_text

JIG = ["tune", "--form", "AB", "--bars", "4", "--seed", "1"]
posix = pytest.mark.skipif(not os.path.lexists("/dev/stdout"), reason="needs /dev/stdout")


@pytest.fixture
def command(tmp_path):
    def call(*args, **options):
        return subprocess.run([sys.executable, "-m", "rondel", *args], cwd=tmp_path, text=True, check=True, **options)

    return call


def kept(folder):
    return sorted(path.read_text() for path in (folder / "replaced").rglob("*") if path.is_file())


def test_every_file_that_is_saved_over_is_kept_and_named(command, tmp_path, data_folder):
    for name in ("jig-1.mid", "jig-2.mid", "form.toml"):
        (tmp_path / name).write_text(f"my {name}")
    said = command(*JIG, "-n", "3", "-o", "jig.mid", "--save-form", "form.toml", capture_output=True).stderr
    copies = {old: Path(copy) for old, copy in re.findall(r"Replacing (\S+)\. The old one is kept as (.*)", said)}
    assert {old: copy.read_text() for old, copy in copies.items()} == {
        name: f"my {name}" for name in ("jig-1.mid", "jig-2.mid", "form.toml")
    }
    assert all(copy.is_relative_to(data_folder) and not copy.parent.stat().st_mode & 0o77 for copy in copies.values())
    assert rondel.check(tmp_path / "jig-1.mid", tmp_path / "form.toml")


def test_every_verb_keeps_a_copy(run, tmp_path, sonnet, data_folder):
    (poem := tmp_path / "poem.txt").write_text(sonnet)
    saves = {
        "a.abc": lambda path: rondel.tune(form="A", output=path),
        "b.txt": lambda path: rondel.song(words="The sun is low", output=path),
        "c.txt": lambda path: run("poem", "--revise", poem, "--form", "sonnet", "-o", path),
        "d.svg": lambda path: rondel.analyze(poem, output=path),
        "e.toml": lambda path: run("forms", "sonnet", "-o", path),
        "f.toml": lambda path: rondel.save_form(rondel.forms("jig"), path),
    }
    for name, save in saves.items():
        (tmp_path / name).write_text(name)
        save(tmp_path / name)
        assert (tmp_path / name).read_text() != name
    assert kept(data_folder) == list(saves)


def test_copies_stay_within_their_age_and_size_but_for_the_latest(tmp_path, data_folder, monkeypatch):
    def replace(content, days=0):
        (path := tmp_path / "form.toml").write_text(content)
        rondel.save_form(rondel.forms("haiku"), path)
        (copy,) = (one for one in data_folder.rglob("*.toml") if one.read_text() == content)
        os.utime(copy, (time.time() - days * 86400,) * 2)

    replace("old", days=backups.MAX_DAYS + 1)
    replace("aaaa", days=3)
    replace("bbbb", days=2)
    assert kept(data_folder) == ["aaaa", "bbbb"]
    monkeypatch.setattr(backups, "MAX_BYTES", 10)
    replace("cccc", days=1)
    assert kept(data_folder) == ["bbbb", "cccc"]
    replace("larger than the limit")
    assert kept(data_folder) == ["larger than the limit"]


def test_a_file_is_not_replaced_if_no_copy_can_be_kept(run, tmp_path, data_folder):
    data_folder.write_text("a file, where the folder should be")
    (book := tmp_path / "book.abc").write_text("mine")
    status, out, said = run(*JIG, "-o", book)
    assert (status, book.read_text(), "no copy of it can be kept" in said) == (2, "mine", True)
    assert rondel.check(out, "AB")


def test_a_style_that_is_replaced_is_kept_as_a_style(tmp_path, cases, jigs, caplog):
    style = shutil.copytree(cases / "style-v1", tmp_path / "style")
    before = rondel.tune(style=style, seed=0)
    rondel.train(jigs[:22], style, steps=0, size="smoke", prior="uniform")
    assert rondel.tune(style=style, seed=0) != before
    assert rondel.tune(style=re.search(r"is kept as (.*)", caplog.text)[1], seed=0) == before


@posix
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link.abc"])
def test_stdout_is_written_to_and_not_replaced(command, tmp_path, data_folder, name):
    (tmp_path / "link.abc").symlink_to("/dev/stdout")
    (log := tmp_path / "log").write_text("before\n")
    with log.open("a") as file:
        command(*JIG, "-o", name, stdout=file)
        file.write("after\n")
    assert log.read_text() == f"before\n{as_text([rondel.tune(form='AB', bars=4, seed=1)])}after\n"
    assert not data_folder.exists()


@posix
def test_a_named_pipe_stays_one(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.abc")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        tune = rondel.tune(form="A", output=pipe)
        assert (reader.read(), pipe.is_fifo()) == (as_text([tune]), True)


@pytest.mark.parametrize(
    "args",
    [
        "poem rain -o poem.docx", "poem rain -o poem.mid", "poem rain --json -o poem.pdf", "metaphor rain -o m.abc",
        "poem rain --save-form form.docx", "song rain -o song.mp3", "tune -o tune.krn", "tune -o tune.jsonl.gz",
        "tune -o tune.txt", "tune -o good.abc --save-form form.abc", "analyze missing.txt -o form.png",
        "forms sonnet -o sonnet.yaml",
    ],
)  # fmt: skip
def test_a_suffix_that_cannot_be_written_is_refused_before_any_work(run, tmp_path, monkeypatch, args):
    monkeypatch.chdir(tmp_path)
    model = ["--model", "/no/such/model"] if args.startswith(("poem", "song", "metaphor")) else []
    status, out, said = run(*args.split(), *model)
    assert (status, out, "cannot be saved as ." in said, list(tmp_path.iterdir())) == (2, "", True, [])


@pytest.mark.parametrize("name", ["form", "form.TOML", "form.json"])
def test_a_form_is_saved_as_its_name_asks_and_read_back(tmp_path, name):
    rondel.save_form(rondel.forms("petrarchan"), path := tmp_path / name)
    assert rondel.load_form(path) == rondel.forms("petrarchan")
    assert path.read_text().startswith("{") == name.endswith("json")


def test_an_analysis_saved_as_json_is_json(tmp_path, sonnet):
    rondel.analyze(sonnet, output=tmp_path / "poem.json")
    assert json.loads((tmp_path / "poem.json").read_text())["name"] == "sonnet"
