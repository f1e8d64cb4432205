"""Bytes to validated rows and findings. The only code that knows about CSV."""
