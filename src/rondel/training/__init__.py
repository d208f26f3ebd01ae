"""Learning a style from a user's corpus."""
