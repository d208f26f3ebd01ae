"""Find the verse in a text as people type it: among titles, names, numbers, labels and Markdown."""

from rondel.verse.layout.blocks import GAP
from rondel.verse.layout.page import parse_poem, set_in_page

__all__ = ["GAP", "parse_poem", "set_in_page"]
