"""Write a tune in a form, by particle search over a small transformer's notes."""
