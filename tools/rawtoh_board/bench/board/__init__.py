"""The half of the benchmark that runs on MicroPython, on the desktop or on a board."""
