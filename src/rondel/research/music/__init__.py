"""The paper's systems for tunes."""
