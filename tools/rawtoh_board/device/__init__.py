"""Talks to a board over USB: finds it, installs MicroPython and the firmware, and sets it up."""
