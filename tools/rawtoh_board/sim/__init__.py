"""A board made of fakes, on which the real firmware runs."""
