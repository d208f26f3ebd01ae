"""Tunes: how they are read, related and written."""
