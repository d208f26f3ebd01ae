"""Sentences that liken a topic to something else, in English."""

from rondel.metaphors.writer import write_metaphors

__all__ = ["write_metaphors"]
