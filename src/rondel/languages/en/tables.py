"""The tables that ship for English."""

from pathlib import Path

from rondel.languages.tables import Tables

DATA = Path(__file__).parent / "data"
TABLES = Tables(DATA)
table, look_up, rows_matching, save_table = TABLES.table, TABLES.look_up, TABLES.rows_matching, TABLES.save_table
