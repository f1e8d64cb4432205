INHERIT: templates/theme/mkdocs.yml
site_url: !ENV [OPSATLAS_SITE_URL, ""]

plugins:
  opsatlas:
    source: !ENV [OPSATLAS_SOURCE, docs/ops]

# The sample tables stay out of the site even when the source is another.
exclude_docs: /ops/

# The plugin puts the data pages first.
nav:
  - Manual:
      - Contents: manual/index.md
      - manual/models.md
      - manual/tables.md
      - manual/commands.md
      - manual/configuration.md
      - manual/ci.md
      - manual/api.md
      - manual/input.md
      - manual/performance.md
      - manual/methods.md
      - manual/architecture.md

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

validation:
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn
