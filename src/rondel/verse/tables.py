"""The tables shipped in `data/`: gzipped lines of a key, a tab and a value."""

import gzip
from collections.abc import Mapping
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"


@cache
def table(name: str) -> dict[str, str]:
    text = gzip.decompress((DATA / f"{name}.tsv.gz").read_bytes()).decode()
    cells = text.replace("\t", "\n").split("\n")
    return dict(zip(cells[::2], cells[1::2]))


def save_table(name: str, rows: Mapping[str, object]) -> None:
    text = "".join(f"{key}\t{rows[key]}\n" for key in sorted(rows))
    (DATA / f"{name}.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    table.cache_clear()
