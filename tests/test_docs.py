"""The examples in the docs run, and so do those in the docs of each release."""

import re
import runpy
import shlex
from functools import partial
from pathlib import Path

import pytest

import rondel
from rondel.formats import as_text

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def examples(language):
    pages = [*PAGES, *sorted(ROOT.glob("tests/cases/*/examples.md"))]
    blocks = (block for page in pages for block in re.findall(r"```(\w*)\n(.*?)```", page.read_text("utf-8"), re.S))
    return list(dict.fromkeys(text for kind, text in blocks if kind == language))


@pytest.mark.parametrize("code", examples("python"))
def test_python(code, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rondel, "poem", partial(rondel.poem, particles=2))
    exec(code, {})


@pytest.mark.parametrize("text", examples("toml"))
def test_form_files(text, tmp_path):
    (tmp_path / "form.toml").write_text(text)
    assert len(rondel.forms(tmp_path / "form.toml")) > 1


def test_the_third_domain(capsys):
    path = ROOT / "examples" / "chords.py"
    assert len(path.read_text("utf-8").splitlines()) < 60
    runpy.run_path(str(path))
    assert len(set(capsys.readouterr().out.splitlines())) == 5


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    text = page.read_text("utf-8")
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
        path = page.parent / target if target else page
        assert path.exists()
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8")) if anchor else [""]
        assert anchor in (re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)
    for name in re.findall(r"`(\w+/[\w/]+\.py)`", text):
        assert (ROOT / "src" / "rondel" / name).exists() or (ROOT / name).exists()


@pytest.fixture(scope="module")
def folder(tmp_path_factory, jigs, modern_poems):
    """The files that the examples speak of."""
    root, poems = tmp_path_factory.mktemp("examples"), modern_poems[:22]
    tunes = as_text(jigs[:22])
    files = {"jigs.abc": tunes, "tunes/all.abc": tunes}
    files |= dict.fromkeys(["reel.abc", "my-reel.abc"], as_text([rondel.tune(form="reel", seed=0)]))
    files |= dict.fromkeys(["poem.txt", "ozymandias.txt"], "The boats come home before the rain,\nAnd go to sea again.")
    files |= {"draft.txt": "The boats come home before the ___\n", "poems.jsonl": '{"stanzas": [["The sea"]]}\n'}
    files |= {"air.abc": "X:1\nM:3/4\nL:1/4\nK:G\nD|G2 A|B2 d|c B A|D2 D|G2 A|B2 c|A2 F|G2|]\n"}
    files |= {"hymn.abc": files["air.abc"]}
    files |= {"exercise.abc": "X:1\nM:2/4\nL:1/4\nK:C\nV:1\n[Ge][Af]|[GB][EG]|]\nV:2\n[C,G,][D,A,]|[G,D][C,C]|]\n"}
    for name, text in (files | {f"my-poems/{at}.txt": str(poem) for at, poem in enumerate(poems)}).items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text, "utf-8")
    return root


@pytest.fixture(scope="module")
def passed():
    return []


def hurried(words, model):
    """The same command with the least model and training, and one short piece where a long one would only take time."""
    words = [
        "couplet"
        if words[0] != "check" and word in ("sonnet", "ballad", "verse-chorus")
        else "2"
        if word == "200"
        else word
        for word in words
    ]
    if words[0] in ("rhymes", "suggest"):
        return [*words, "--model", model, *(["--effort", "fast"] if words[0] == "suggest" else [])]
    if words[0] == "train":
        return [*words, "--steps", "1", "--size", "smoke", *(["--model", model] if words[-1] == "mine" else [])]
    if words[0] in ("poem", "song", "metaphor") and not {"--style", "--words"} & set(words):
        words += ["--model", model, *(["--effort", "fast"] if words[0] != "metaphor" else [])]
    words += ["--particles", "2"] * (words[0] == "poem" and "--particles" not in words)
    return [*words, "--seed", "1"] if words[0] in ("poem", "song", "tune", "metaphor") else words


@pytest.mark.parametrize(
    "block", [block for block in examples("") if block.startswith("rondel")], ids=lambda b: b[7:40]
)
def test_commands(block, folder, passed, run, small, monkeypatch):
    """`studio`, `evaluate` and `reproduce` have tests of their own. Here their options only need to be known."""
    monkeypatch.chdir(folder)
    for name in ("studio", "evaluate", "reproduce"):
        monkeypatch.setattr(f"rondel.cli.{name}.run", lambda args: 0)
    for row in re.findall(r"(?m)^rondel .*", block):
        _, *words = shlex.split(row, comments=True)
        if words in passed:  # a release's examples are mostly today's too
            continue
        status, _, said = run(*hurried(words, small))
        assert status == (words[0] == "check" and "--form" in words), f"{row}: {said}"
        passed.append(words)
