"""The examples in the docs run."""

import re
import runpy
from pathlib import Path

import pytest

import rondel

DOCS = Path(__file__).parents[1] / "docs"


def examples(language):
    pages = sorted(DOCS.glob("*.md"))
    return [block for page in pages for block in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)]


@pytest.mark.parametrize("code", examples("python"))
def test_python(code):
    exec(code, {})


@pytest.mark.parametrize("text", examples("toml"))
def test_form_files(text, tmp_path):
    (tmp_path / "form.toml").write_text(text)
    assert len(rondel.forms(tmp_path / "form.toml")) > 1


def test_the_third_domain(capsys):
    path = DOCS.parent / "examples" / "chords.py"
    assert len(path.read_text("utf-8").splitlines()) < 60
    runpy.run_path(str(path))
    assert len(set(capsys.readouterr().out.splitlines())) == 5
