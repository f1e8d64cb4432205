"""Short, exact statements of which cases a backend accepts."""
