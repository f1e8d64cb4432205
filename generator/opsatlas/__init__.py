"""A support-matrix site for ggml backends, built from `test-backend-ops` tables."""

__version__ = "0.2.2"
