"""Tables as people save them: one reader behind tickets, labels and predictions, and a CSV writer."""
