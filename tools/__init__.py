"""Builders of the tables and weights that ship. Run each from the project's folder: python -m tools.NAME"""
