"""The commands that make the tables and weights shipped in the package."""
