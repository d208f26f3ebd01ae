"""A file for each format, and one table of them for reading and writing."""

from rondel.formats.reading import Found, PieceSource, one_piece, pieces
from rondel.formats.saving import Output, Outputs
from rondel.formats.source import Piece
from rondel.formats.table import READABLE, as_text

__all__ = ["READABLE", "Found", "Output", "Outputs", "Piece", "PieceSource", "as_text", "one_piece", "pieces"]
