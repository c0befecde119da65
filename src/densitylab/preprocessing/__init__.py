"""Detection and treatment of rounding, ties and point masses in a sample."""
