name: Pages

on:
  push:
    branches: [main]
    paths:
      - docs/**
      - generator/**
      - templates/**
      - mkdocs.yml
      - pyproject.toml
      - .github/workflows/pages.yml
  schedule:
    - cron: 23 4 * * *
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages

jobs:
  build:
    name: Build
    # Only a remote source changes without a push.
    if: github.event_name != 'schedule' || contains(vars.OPSATLAS_SOURCE, '://')
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pages: read # to ask for the site's address
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # dates and the changes page come from the history
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.15"
      - id: pages
        uses: actions/configure-pages@45bfe0192ca1faeb007ade9deae92b16b8254a0d # v6.0.0
      - name: Install opsatlas
        run: pip install .
      - name: Build the site
        env:
          SOURCE: ${{ vars.OPSATLAS_SOURCE }}
          OPSATLAS_SITE_URL: ${{ steps.pages.outputs.base_url }}/
        run: |
          # An empty variable would override the default in mkdocs.yml.
          if [[ $SOURCE ]]; then export OPSATLAS_SOURCE=$SOURCE; fi
          mkdocs build --strict
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: site

  deploy:
    name: Deploy
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write # to publish
      id-token: write # to prove to Pages which run is publishing
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
