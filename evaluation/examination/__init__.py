"""One run from its inputs to its scorecard, the same whether the gold set is stored or exported."""
