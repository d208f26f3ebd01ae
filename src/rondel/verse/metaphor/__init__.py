"""Sentences that liken a topic to something else."""

from rondel.verse.metaphor.writer import write_metaphors

__all__ = ["write_metaphors"]
