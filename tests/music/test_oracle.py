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
    causes = [ORACLE["cause"](rows) for rows in tunes if not ORACLE["agrees"](rows)]
    assert len(causes) <= 0.04 * len(tunes) > 15
    assert causes.count("other") <= 0.005 * len(tunes)


@pytest.mark.parametrize(
    "options",
    [
        {"form": "air", "key": "Ebm"},
        {"form": "jig", "key": "Dmix", "instrument": "clarinet"},
        {"form": "waltz", "key": "F#"},
        {"form": "hornpipe", "instrument": "guitar"},
        {"form": "strathspey"},
        {"form": "march", "instrument": "whistle"},
        {"form": "blues", "chords": False},
    ],
)
def test_abc2midi_plays_what_rondel_writes(played, options):
    for tune in rondel.tune(seed=1, n=2, **options):
        heard = ORACLE["midi_of"](to_abc(tune))
        assert [(pitch, pytest.approx(onset, abs=0.02)) for pitch, onset in heard] == played(tune)
