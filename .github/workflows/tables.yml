name: Tables

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]
    paths: [docs/ops/**]

permissions: {}

concurrency:
  group: tables-${{ github.ref }}
  cancel-in-progress: true

jobs:
  diff:
    name: Op support
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./ # zizmor: ignore[self-repository] actionlint 1.7.12 rejects $/
        with:
          command: diff
          site-url: https://${{ github.repository_owner }}.github.io/${{ github.event.repository.name }}/
