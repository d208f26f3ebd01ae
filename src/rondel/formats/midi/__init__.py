"""MIDI files, and finding the written notes in playing."""
