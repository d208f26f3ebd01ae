"""Write a poem in a form, by particle search over a language model's tokens."""

from rondel.verse.writer.writer import Request, Writer

__all__ = ["Request", "Writer"]
