"""The paper's systems for poems."""
