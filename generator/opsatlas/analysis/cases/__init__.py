"""From rows to aligned cases, their verdicts, and an index of both."""
