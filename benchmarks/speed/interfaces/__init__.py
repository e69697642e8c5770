"""The three ways in. Each times a piece of work, and raises if the work was not done."""
