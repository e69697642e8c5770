"""A gold set apart from any database: what goes in, its digest, and its exported folder."""
