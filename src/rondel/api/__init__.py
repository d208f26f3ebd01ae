"""The verbs that `rondel` exports: each turns what a user has into what the layers below need."""
