"""The small networks of the paper's systems for tunes, and of its metrics."""
