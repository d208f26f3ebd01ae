"""Rondel finds the form of a poem or a tune, lets you edit it, and writes new ones that keep it exactly."""

import lazy_loader

__version__ = "0.1.0"
# The names are in __init__.pyi. Each is imported when it is first used, so that a short command starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
