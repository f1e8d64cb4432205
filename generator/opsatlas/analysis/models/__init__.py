"""Whether a model runs: from its graph, through inference on each node, to an outcome."""
