"""Many files: where games come from, the workers that judge them, and the log."""
