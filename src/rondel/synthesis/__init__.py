"""Find the prototypes of a piece from the distances between its parts. Knows no domain."""

from rondel.synthesis.objective import Solution
from rondel.synthesis.program import Program, infer_program
from rondel.synthesis.solve import SOLVERS, synthesize

__all__ = ["SOLVERS", "Program", "Solution", "infer_program", "synthesize"]
