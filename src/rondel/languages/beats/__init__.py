"""Hear the meter of a poem, and where the beats of each line fall, in any language that counts beats."""
