"""How many tickets a criterion needs before it is likely to pass."""
