"""Poems: how they sound, how they are read, and how they are written."""
