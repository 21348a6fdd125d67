"""State spaces in PSVN."""
