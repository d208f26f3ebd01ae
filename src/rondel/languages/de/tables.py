"""The tables that ship for German. `python -m tools.german` learns them."""

from pathlib import Path

from rondel.languages.tables import Tables

TABLES = Tables(Path(__file__).parent / "data")
