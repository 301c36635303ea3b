"""Each engine's Python."""
