name: Comment

# A fork's own run cannot comment. This one runs the default branch's code, takes no artifact,
# and reads the PR's tables only as data, which is why the trigger is safe here.
on: # zizmor: ignore[dangerous-triggers] no code or output of the PR is used
  workflow_run:
    # Checks too: Tables does not run once a PR has taken back its change to the tables.
    workflows: [Tables, Checks]
    types: [completed]

permissions: {}

# One run at a time for a PR, so that two cannot both create the comment.
concurrency:
  group: comment-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}

jobs:
  comment:
    name: Comment on the PR
    if: github.event.workflow_run.event == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      pull-requests: write # to find the PR and write the comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./ # zizmor: ignore[self-repository] actionlint 1.7.12 rejects $/
        with:
          command: comment
          site-url: https://${{ github.repository_owner }}.github.io/${{ github.event.repository.name }}/
