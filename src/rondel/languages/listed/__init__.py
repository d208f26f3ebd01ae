"""What the writer needs of a language whose words come from public lists of frequencies and lemmas."""
