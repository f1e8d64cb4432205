"""Analysis to text and files, through Jinja2. Nothing here knows MkDocs."""
