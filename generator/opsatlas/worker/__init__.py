"""A second process, which reads the tables and renders our pages while MkDocs does its part."""
