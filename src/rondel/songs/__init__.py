"""Words and tune together."""
