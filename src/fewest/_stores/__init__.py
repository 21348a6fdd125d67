"""Where visited states live."""
