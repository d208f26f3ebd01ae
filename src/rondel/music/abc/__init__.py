"""ABC notation. It is here, and not among the formats, because a form spells its prototype bars in it."""
