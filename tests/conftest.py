import os
import random
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import settings

import rondel
from rondel.cli import main
from rondel.languages import Line
from rondel.languages.en.anthology import anthology
from rondel.languages.en.lexicon import EnglishLexicon
from rondel.models.load import load_model
from rondel.research.poem_corpus import records
from rondel.research.tune_corpus import book

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

HERE = Path(__file__).parent


@pytest.fixture(scope="module", autouse=True)
def seeded():
    """The seeds that are drawn where none is given."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rondel.api.options.random", random.Random(0))
        yield


@pytest.fixture(autouse=True)
def no_standing_pronunciations(monkeypatch, tmp_path):
    monkeypatch.setattr("rondel.languages.corrections.user_config_path", lambda name: tmp_path / "config")


@pytest.fixture(autouse=True)
def data_folder(monkeypatch, tmp_path_factory):
    """In place of the user's, for this process and for those that it starts."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    monkeypatch.setattr("rondel.backups.user_data_path", lambda name: folder / name)
    return folder / "rondel"


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("RONDEL_DATA"):
        pytest.skip("needs the public corpora: set RONDEL_DATA to their folder")
    return Path(os.environ["RONDEL_DATA"])


@pytest.fixture(scope="session")
def cases():
    return HERE / "cases"


@pytest.fixture(scope="session")
def small():
    return "HuggingFaceTB/SmolLM2-135M"


@pytest.fixture(scope="session")
def model(small):
    return load_model(small)


@pytest.fixture(scope="session")
def lexicon():
    return EnglishLexicon()


@pytest.fixture(scope="session")
def line(lexicon):
    return lambda text: Line(text, lexicon)


@pytest.fixture(scope="session")
def sonnet():
    return (HERE / "poems" / "sonnet.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def read():
    def one(source, **options):
        ((_, piece),) = rondel.pieces(source, **options)
        return piece

    return one


@pytest.fixture
def run(capsys):
    """Run the command, and return its status, stdout and stderr."""

    def call(*args):
        status = main(list(map(str, args)))
        return status, *capsys.readouterr()

    return call


@pytest.fixture(scope="session")
def jigs():
    """Sixty jigs of 32 bars from O'Neill's, which comes with music21."""
    tunes = (tune for path in book("oneills1850") for _, tune in rondel.pieces(path, skip=lambda error: None))
    return list(islice((t for t in tunes if (str(t.time), t.pace, len(t.bars)) == ("6/8", "quick", 32)), 60))


@pytest.fixture(scope="session")
def modern_poems():
    return [rondel.Poem(stanzas, title) for title, stanzas in anthology("modern")]


@pytest.fixture(scope="session")
def limericks(data):
    return [rondel.Poem(row["stanzas"], row["title"]) for row in records(data, "forms") if row["form"] == "limerick"]
