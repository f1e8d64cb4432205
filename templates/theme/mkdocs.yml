# The site around the data pages, for `opsatlas build`, `serve` and `export`.
site_name: opsatlas
site_description: Which ops each ggml backend accepts, and why not
theme:
  name: material
  font: false # no request leaves the site
  icon:
    logo: material/view-grid
  favicon: assets/opsatlas/favicon.svg
  features: [navigation.tabs, content.code.copy]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: black
      toggle: { icon: material/weather-night, name: Switch to dark colours }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: black
      toggle: { icon: material/weather-sunny, name: Switch to light colours }
plugins:
  search:
    separator: '[\s\-_]+' # so that "attn" finds FLASH_ATTN_EXT
    pipeline: [] # or "get" is dropped as a stop word
