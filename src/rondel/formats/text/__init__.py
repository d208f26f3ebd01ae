"""Find the verse in a text as people type it: among titles, names, numbers, labels and Markdown."""

from rondel.formats.text.page import parse_poem, set_in_page

__all__ = ["parse_poem", "set_in_page"]
