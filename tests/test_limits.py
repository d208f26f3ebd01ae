"""Input past a limit is refused at once: within a cap on memory and on processor time."""

import subprocess
import sys
import zipfile

import pytest

resource = pytest.importorskip("resource")

NOTE = "<note><rest/><duration>1</duration></note>"
INPUTS = {
    "lines.txt": (lambda: "the sea\n" * 400_000, "20,000 lines"),
    "blank.txt": (lambda: "the sea\n" + "\n" * 3_000_000, "20,000 lines"),
    "line.txt": (lambda: "la " * 1_000_000, "1,000 characters"),
    "text.txt": (lambda: "the sea is wide\n" * 2_000_000, "4,194,304 characters"),
    "notes.abc": (lambda: "X:1\nK:C\n" + "CDEF GABc|" * 2_000_000, "500,000 characters"),
    "rests.abc": (lambda: "X:1\nK:C\nC|" + "Z999|" * 90_000, "5,000 bars"),
    "repeats.abc": (lambda: "X:1\nP:A99\nK:C\nP:A\n|:" + "C8|" * 999 + "C8" + ":" * 90 + "|", "5,000 bars"),
    "voices.abc": (lambda: "X:1\nK:C\n" + "".join(f"V:{at}\nC|\nP:A\n" for at in range(20_000)), "100 voices"),
    "bar.abc": (lambda: "X:1\nL:1/128\nK:C\n" + "C//D//" * 250 + "|", "256 notes"),
    "notes.xml": (
        lambda: f"<score-partwise><part><measure>{NOTE * 500_000}</measure></part></score-partwise>",
        "100,000",
    ),
    "bars.xml": (lambda: f"<score-partwise><part>{'<measure/>' * 300_000}</part></score-partwise>", "5,000 bars"),
    "long.mid": (lambda: "MThd" + "\0" * 5_000_000, "4 MB"),
}


def refusal(path):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    done = subprocess.run(
        [sys.executable, "-m", "rondel", "analyze", path], capture_output=True, text=True, preexec_fn=cap
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    return done.stderr


@pytest.mark.parametrize("name", INPUTS)
def test_too_much_is_refused(tmp_path, name):
    content, limit = INPUTS[name]
    (tmp_path / name).write_text(content())
    assert limit in refusal(tmp_path / name)


def test_a_huge_file_is_not_read(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(2**34)
    assert "64 MB" in refusal(tmp_path / "huge.txt")


def test_a_score_that_would_unpack_past_the_limit_is_not_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.mxl", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("score.xml", bytes(2**27))
    assert "64 MB" in refusal(tmp_path / "bomb.mxl")
