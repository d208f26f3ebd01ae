"""Words against notes: which lines share a phrase, the meter that a tune asks for, and each syllable's place."""
