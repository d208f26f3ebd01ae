"""The papers' systems, baselines, metrics and tables. Nothing here is loaded until it is asked for."""
