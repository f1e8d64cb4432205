"""The files of a site that are not pages: the API, badges, and data for the scripts."""
