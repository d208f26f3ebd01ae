"""The tables shipped in `data/`: gzipped lines of a key, a tab and a value."""

import gzip
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"


@cache
def _text(name: str) -> str:
    return gzip.decompress((DATA / f"{name}.tsv.gz").read_bytes()).decode()


@cache
def _rows(name: str) -> list[str]:
    return _text(name).splitlines()


def rows_matching(name: str, pattern: str) -> Iterator[tuple[str, str]]:
    """The key and value of each row in which the pattern is found."""
    text = _text(name)
    for start in dict.fromkeys(text.rfind("\n", 0, found.start()) + 1 for found in re.finditer(pattern, text)):
        key, _, value = text[start : text.index("\n", start)].partition("\t")
        yield key, value


@cache
def table(name: str) -> dict[str, str]:
    return dict(row.split("\t") for row in _rows(name))


def look_up(name: str, key: str) -> str:
    """One value, or "". The rows are sorted, so a large table need not be indexed for a few words."""
    rows = _rows(name)
    at = bisect_left(rows, key + "\t")
    found, _, value = rows[at].partition("\t") if at < len(rows) else ("", "", "")
    return value if found == key else ""


def save_table(name: str, rows: Mapping[str, object]) -> None:
    text = "".join(f"{key}\t{rows[key]}\n" for key in sorted(rows))
    (DATA / f"{name}.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    _text.cache_clear()
    _rows.cache_clear()
    table.cache_clear()
