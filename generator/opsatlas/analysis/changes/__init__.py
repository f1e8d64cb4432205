"""What changed between two versions of the tables, and over their history."""
