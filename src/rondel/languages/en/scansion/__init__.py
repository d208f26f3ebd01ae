"""Hear the meter of a poem, and where the beats of each line fall."""

from rondel.languages.en.scansion.judge import judge_meter, review_meter, shared_meter
from rondel.languages.en.scansion.poem import Scansion, read_in, scan

__all__ = ["Scansion", "judge_meter", "read_in", "review_meter", "scan", "shared_meter"]
