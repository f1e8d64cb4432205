"""Pure functions from rows to cases, rules, diffs and history."""
