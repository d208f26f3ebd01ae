import gzip
import json

import pytest

import rondel
from rondel.formats.corpus import read_corpus


def read(path, limit=100):
    skipped = []
    return [piece for _, piece in read_corpus(path, limit, 0, skipped.append)], list(map(str, skipped))


def test_the_gutenberg_corpus_is_cut_into_passages_of_whole_sentences(tmp_path):
    rows = [{"s": f"line {n} of {book}" + ",."[n % 5 == 4], "gid": book} for book in ("19", "20") for n in range(23)]
    path = tmp_path / "gutenberg-poetry-v001.ndjson.gz"
    path.write_bytes(gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode()))
    poems, _ = read(path)
    assert [(poem.lines[0], len(poem.lines)) for poem in poems] == [
        (f"line {n} of {book},", 10) for book in (19, 20) for n in (0, 10)
    ]
    assert len(read(path, limit=3)[0]) == 3
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(rondel.RondelError, match="cannot read"):
        read(path)


def test_a_folder_is_read_however_its_files_were_saved(tmp_path, sonnet):
    (tmp_path / "inner").mkdir()
    (tmp_path / "a.txt").write_text(sonnet)
    (tmp_path / "inner" / "B.TXT").write_bytes(sonnet.replace("\n", "\r\n").encode("utf-16"))
    (tmp_path / "c.txt").write_text(f"{sonnet}\n\n* * *\n\n{sonnet}".replace("\n", "\r\n"), newline="")
    (tmp_path / "d.jsonl").write_text("\ufeff\n" + json.dumps(rondel.analyze(sonnet).to_dict()) + "\r\n{oops\n")
    for name in ("README.md", ".DS_Store", "cover.png"):
        (tmp_path / name).write_text("Not a poem\nat all")
    (tmp_path / "empty.txt").touch()
    poems, skipped = read(tmp_path)
    assert [poem.lines for poem in poems] == [rondel.analyze(sonnet).poem.lines] * 5
    assert len(skipped) == 2
    assert "row 3" in skipped[0]
    assert "empty.txt is empty" in skipped[1]


def test_poems_and_tunes_are_not_mixed(tmp_path, sonnet):
    (tmp_path / "poem.txt").write_text(sonnet)
    rondel.tune(form="A", seed=0, output=tmp_path / "tune.jsonl")
    with pytest.raises(rondel.RondelError, match="mixes 1 poems and 1 tunes"):
        read(tmp_path)
