"""The relational-constraints paper's writers and baselines, its metrics, and the data for its tables."""
