"""Reading a source and handing it to the analysis: the one place where the two meet."""
