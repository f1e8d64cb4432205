"""One module a command; each `run` takes its options by name and returns the exit status."""
