"""What the chip and its port provide: flash, radio, clock, sockets, watchdog."""
