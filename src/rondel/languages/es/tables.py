"""The tables that ship for Spanish. `python -m tools.spanish` learns them."""

from pathlib import Path

from rondel.languages.tables import Tables

TABLES = Tables(Path(__file__).parent / "data")
