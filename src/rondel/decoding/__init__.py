"""Particle search over any model and constraint. Knows no domain."""

from rondel.decoding.blend import Blend
from rondel.decoding.interface import Constraint, Model, Options
from rondel.decoding.parts import write_parts
from rondel.decoding.search import Particle, search

__all__ = ["Blend", "Constraint", "Model", "Options", "Particle", "search", "write_parts"]
