import runpy
import shutil
from pathlib import Path

import pytest

import rondel
from rondel.music.abc.writer import to_abc

pytestmark = pytest.mark.skipif(not shutil.which("abc2midi"), reason="needs abc2midi, from Debian's abcmidi")
ORACLE = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "abc_oracle.py"))


def test_the_reader_agrees_with_abc2midi(data):
    tunes = [rows for found in ORACLE["collections"](data).values() for rows in found[3::8]]
    assert sum(map(ORACLE["agrees"], tunes)) >= 0.95 * len(tunes) > 400


@pytest.mark.parametrize("key", ["Ebm", "Dmix", "F#"])
def test_abc2midi_plays_what_rondel_writes(played, key):
    tune = rondel.tune(form="air", key=key, seed=1)
    heard = ORACLE["oracle"](to_abc(tune).splitlines())
    assert [(pitch, pytest.approx(onset, abs=0.02)) for pitch, onset in heard] == played(tune)
