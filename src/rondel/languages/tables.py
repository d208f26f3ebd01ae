"""The tables that a language ships in its `data/` folder: gzipped lines of a key, a tab and a value."""

import gzip
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path


class Tables:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._text = cache(lambda name: gzip.decompress((folder / f"{name}.tsv.gz").read_bytes()).decode())
        self._rows = cache(lambda name: self._text(name).splitlines())
        self.table = cache(self._table)

    def rows_matching(self, name: str, pattern: str) -> Iterator[tuple[str, str]]:
        """The key and value of each row in which the pattern is found."""
        text = self._text(name)
        for start in dict.fromkeys(text.rfind("\n", 0, found.start()) + 1 for found in re.finditer(pattern, text)):
            key, _, value = text[start : text.index("\n", start)].partition("\t")
            yield key, value

    def _table(self, name: str) -> dict[str, str]:
        return dict(row.split("\t") for row in self._rows(name))

    def look_up(self, name: str, key: str) -> str:
        """One value, or "". The rows are sorted, so a large table need not be indexed for a few words."""
        rows: list[str] = self._rows(name)
        at = bisect_left(rows, key + "\t")
        found, _, value = rows[at].partition("\t") if at < len(rows) else ("", "", "")
        return value if found == key else ""

    def save_table(self, name: str, rows: Mapping[str, object]) -> None:
        text = "".join(f"{key}\t{rows[key]}\n" for key in sorted(rows))
        (self.folder / f"{name}.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
        for kept in (self._text, self._rows, self.table):
            kept.cache_clear()
