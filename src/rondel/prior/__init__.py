"""Sample forms from a prior that was learned from a corpus. Knows no domain, and needs no PyTorch."""

from rondel.prior.encoding import Encoded, Step, decode, encode
from rondel.prior.prior import KINDS, Prior, load_prior

__all__ = ["KINDS", "Encoded", "Prior", "Step", "decode", "encode", "load_prior"]
