"""Jinja2 templates and static assets, a package so that they ship in the wheel."""
