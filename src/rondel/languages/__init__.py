"""What verse asks of a language, and a folder for each language that Rondel has."""
