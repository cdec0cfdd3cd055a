"""Host tools for rawtoh-board: flashing, set-up, a simulator and a local hub."""
