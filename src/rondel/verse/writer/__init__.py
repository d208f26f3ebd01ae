"""Write a poem in a form, by particle search over a language model's tokens."""
