"""Measures the firmware beside the stack that a capable MicroPython user would assemble."""
