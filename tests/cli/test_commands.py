import json
import os
import re
import socket
import subprocess
import sys
from xml.etree import ElementTree

import pytest


@pytest.fixture
def poem_file(tmp_path, sonnet):
    (tmp_path / "poem.txt").write_text(sonnet)
    return tmp_path / "poem.txt"


def test_analyze_shows_the_form_and_saves_one_that_check_accepts(run, poem_file, tmp_path):
    status, out, _ = run("analyze", poem_file, "-o", tmp_path / "form.toml")
    assert status == 0
    assert "ABAB CDCD EFEF GG in iambic pentameter" in out
    assert "\x1b" not in out
    assert run("check", poem_file, "--form", tmp_path / "form.toml") == (0, "The form holds.\n", "")


def test_a_terminal_gets_colour_but_not_the_poem_s_escapes(run, poem_file, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    poem_file.write_text(poem_file.read_text().replace("gulls", "gulls [red]\x1b]0;"))
    out = run("analyze", poem_file)[1]
    assert len(set(re.findall(r"\x1b\[38;[\d;]+m", out))) == 7
    assert "[red]" in out
    assert "\x1b]" not in out


def test_the_drawing_keeps_markup_as_text(run, poem_file, tmp_path):
    poem_file.write_text("# <script>&\n\n" + poem_file.read_text())
    assert run("analyze", poem_file, "-o", tmp_path / "form.svg")[0] == 0
    elements = list(ElementTree.parse(tmp_path / "form.svg").iter())
    assert {"<script>&", "The tide has left its ledger on the sand,"} <= {element.text for element in elements}
    assert sum("C" in element.get("d", "") for element in elements) == 7
    assert sum("l4" in element.get("d", "") for element in elements) == 70


def test_a_broken_form_exits_with_1(run, poem_file):
    status, out, _ = run("check", poem_file, "--form", "spenserian", "--json")
    assert status == 1
    assert [fault["number"] for fault in json.loads(out)["faults"]] == [5, 9]


def test_json_from_poem_is_read_back(run, small, tmp_path):
    status, out, err = run("poem", "rain", "--form", "ABAB", "--meter", "trochaic-trimeter", "--model", small, "--json")
    row = json.loads(out)
    assert (status, err.splitlines()[-1]) == (0, f"seed: {row['seed']}")
    (tmp_path / "poems.jsonl").write_text(out * 2)
    rows = list(map(json.loads, run("analyze", tmp_path / "poems.jsonl", "--json")[1].splitlines()))
    assert [(r["stanzas"], r["schemes"]) for r in rows] == [(row["stanzas"], ["ABAB"])] * 2
    assert all(re.fullmatch("[01]+", stress) for stress in rows[0]["stress"][0])


def test_one_bad_row_is_named_and_the_rest_are_read(run, tmp_path):
    good = json.dumps({"stanzas": [["The sun is low", "* * *", "I have to go"]]})
    (tmp_path / "poems.jsonl").write_text(f'{good}\n{{"stanzas": 3}}\n{{broken\n{good}\n')
    status, out, err = run("analyze", tmp_path / "poems.jsonl", "--json")
    assert (status, re.findall(r"row \d", err)) == (2, ["row 2", "row 3"])
    assert [json.loads(row)["stress"] for row in out.splitlines()] == [[["0101", "", "0101"]]] * 2


def test_many_poems_come_back_in_order(run, tmp_path):
    poems = [[[f"I counted up to {n}", "And then I went to bed"]] for n in range(60)]
    (tmp_path / "poems.jsonl").write_text("".join(json.dumps({"stanzas": poem}) + "\n" for poem in poems))
    status, out, _ = run("analyze", tmp_path / "poems.jsonl", "--json")
    assert (status, [json.loads(row)["stanzas"] for row in out.splitlines()]) == (0, poems)


@pytest.mark.skipif(not os.path.lexists("/dev/stdin"), reason="needs /dev/stdin")
@pytest.mark.parametrize(
    ("text", "field"), [("The sun is low\nI have to go\n", "stanzas"), ("X:1\nK:C\nC8|\n", "notes")]
)
def test_a_pipe_is_read_once(text, field):
    command = [sys.executable, "-m", "rondel", "analyze", "/dev/stdin", "--json"]
    assert json.loads(subprocess.check_output(command, input=text, text=True))[field]


def test_forms_lists_and_shows(run):
    assert len(run("forms")[1].splitlines()) == 47
    assert "identical -> 1" in run("forms", "villanelle")[1]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["poem", "--form", "sonet"], "Did you mean 'sonnet'"),
        (["poem", "--form", "sonnet", "--meter", "iambic-pentametre"], "Did you mean 'iambic-pentameter'"),
        (["poem", "--like", "missing.txt"], "cannot read missing.txt"),
        (["poem", "--like", "empty.txt"], "is empty"),
        (["poem", "--like", "poem.txt", "-o", "poem.txt"], "also an input"),
        (["poem", "--form", "haiku", "-o", "no/folder.txt"], "no such folder"),
        (["poem", "--form", "haiku", "--model", "."], "no config.json"),
        (["analyze", "binary.png"], "not a text file"),
        (["analyze", "folder"], "no poems or tunes in folder"),
        (["check", ".", "--form", "AA"], "cannot read"),
        (["analyze", "poem.txt", "-o", "poem.mid"], "cannot be saved as .mid"),
        (["analyze", "poem.txt", "-o", "./poem.txt"], "also an input"),
        (["check", "poem.txt", "--form", "poem.txt"], "not a form file"),
    ],
)
def test_bad_input_exits_with_2_and_a_short_message(run, poem_file, sonnet, monkeypatch, args, message):
    monkeypatch.chdir(poem_file.parent)
    (poem_file.parent / "folder").mkdir()
    (poem_file.parent / "empty.txt").write_text(" \n")
    (poem_file.parent / "binary.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    status, out, err = run(*args)
    assert (status, out) == (2, "")
    assert message in err
    assert len(err.splitlines()) <= 2
    assert poem_file.read_text() == sonnet


def test_no_network_on_the_first_run(tmp_path):
    with socket.socket() as closed:  # bound but not listening, so that every connection is refused
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "HF_HUB_CACHE": str(tmp_path / "hub")}
        # The Hub's client would wait for 23 seconds between its tries.
        script = "import time; time.sleep = lambda seconds: None; import sys, rondel.cli; sys.exit(rondel.cli.main())"
        command = [sys.executable, "-c", script, "poem", "--form", "haiku", "--model", "never/fetched"]
        result = subprocess.run(command, env=os.environ | hub, capture_output=True, text=True, timeout=120)
    told = [row for row in result.stderr.splitlines() if "This happens once" not in row]
    assert (result.returncode, len(told)) == (2, 2)
    assert "needs a network connection" in result.stderr


def test_writing_never_imports_pytorch_and_help_no_runtime(small):
    script = f"""
import sys, rondel.cli
assert not {{"onnxruntime", "numba", "z3"}} & set(sys.modules)
rondel.cli.main(["poem", "--form", "haiku", "--model", {small!r}, "--particles", "2"])
assert not {{"torch", "transformers"}} & set(sys.modules)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, len(result.stdout.splitlines())) == (0, 3), result.stderr
