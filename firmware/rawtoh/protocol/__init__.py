"""Wire formats and their rules. No I/O, and the time is passed in."""
