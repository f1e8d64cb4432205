name: opsatlas
description: Build the op support site of a ggml project, or report what a PR changes in its tables.

inputs:
  command:
    description: build, diff (on pull_request) or comment (on workflow_run).
    required: true
  source:
    description: The tables. For build, any SOURCE; otherwise a path in the repository.
    default: docs/ops
  site-url:
    description: The address of the published site, for links.
    default: ""
  site-dir:
    description: Where build writes the site.
    default: site
  fail-on-loss:
    description: With true, diff fails if support is lost or a case starts to compute a wrong result.
    default: "false"
  allow-label:
    description: A PR with this label may lose support. The loss is still reported.
    default: accept-op-loss

runs:
  using: composite
  steps:
    - name: Check the inputs
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        FAIL_ON_LOSS: ${{ inputs.fail-on-loss }}
      run: |
        refuse() { echo "::error::$1"; exit 2; }
        case "$COMMAND on $GITHUB_EVENT_NAME" in
          "build on "* | "diff on pull_request" | "comment on workflow_run") ;;
          *) refuse "command must be build, diff (on pull_request) or comment (on workflow_run)." ;;
        esac
        [[ $FAIL_ON_LOSS =~ ^(true|false)$ ]] || refuse "fail-on-loss must be true or false."

    - id: python
      uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
      with:
        python-version: "3.15"
        update-environment: false

    - name: Install opsatlas
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/opsatlas"
        "$RUNNER_TEMP/opsatlas/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    - name: Build the site
      if: inputs.command == 'build'
      shell: bash
      env:
        SOURCE: ${{ inputs.source }}
        SITE_DIR: ${{ inputs.site-dir }}
        SITE_URL: ${{ inputs.site-url }}
      run: |
        "$RUNNER_TEMP/opsatlas/bin/opsatlas" build "$SOURCE" -d "$SITE_DIR" --site-url "$SITE_URL"

    # The event does not name a fork's PR, and the run that caused it is the fork's to edit. So
    # take nothing from that run, and ask GitHub for the PR of its repository and branch.
    - name: Find the PR
      id: pr
      if: inputs.command == 'comment'
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        HEAD_REPO: ${{ github.event.workflow_run.head_repository.full_name }}
        HEAD_BRANCH: ${{ github.event.workflow_run.head_branch }}
      run: |
        gh api "repos/$GITHUB_REPOSITORY/pulls" --method GET --paginate \
          -f state=open -f direction=asc -f "head=${HEAD_REPO%/*}:$HEAD_BRANCH" \
          --jq '.[] | [.head.repo.full_name, .head.ref, .number, .head.sha, .base.ref] | @tsv' |
          awk -F '\t' '$1 ":" $2 == ENVIRON["HEAD_REPO"] ":" ENVIRON["HEAD_BRANCH"] && !found++ {
            print "number=" $3 "\nhead=" $4 "\nbase=" $5
          }' >> "$GITHUB_OUTPUT"

    - name: Compare the tables
      id: diff
      if: inputs.command == 'diff' || steps.pr.outputs.number
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        SOURCE: ${{ inputs.source }}
        SITE_URL: ${{ inputs.site-url }}
        FAIL_ON_LOSS: ${{ inputs.fail-on-loss }}
        LOSS_ALLOWED: ${{ contains(github.event.pull_request.labels.*.name, inputs.allow-label) }}
        HEAD_SHA: ${{ steps.pr.outputs.head || github.event.pull_request.head.sha }}
        BASE_BRANCH: ${{ steps.pr.outputs.base || github.event.pull_request.base.ref }}
        # Lets git read a private repository without writing the token to disk.
        GH_TOKEN: ${{ github.token }}
        GIT_CONFIG_COUNT: "1"
        GIT_CONFIG_KEY_0: credential.helper
        GIT_CONFIG_VALUE_0: "!gh auth git-credential"
      run: |
        # Nothing of the PR is checked out: opsatlas reads the tables from git objects.
        cd "$(mktemp -d "$RUNNER_TEMP/opsatlas.XXXXXX")"
        git clone --quiet --no-checkout --filter=blob:none --single-branch --no-tags \
          --branch="$BASE_BRANCH" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
        git fetch --quiet --no-recurse-submodules origin "$HEAD_SHA"
        base=$(git merge-base HEAD "$HEAD_SHA")
        git diff-tree --quiet -r "$base" "$HEAD_SHA" -- "$SOURCE" ||
          echo changed=true >> "$GITHUB_OUTPUT"

        options=(--format markdown --site-url "$SITE_URL")
        if [[ $FAIL_ON_LOSS == true ]]; then options+=(--fail-on-loss); fi
        if [[ $LOSS_ALLOWED == true ]]; then options+=(--allow '*:*'); fi
        status=0
        "$RUNNER_TEMP/opsatlas/bin/opsatlas" diff "$SOURCE#$base" "$SOURCE#$HEAD_SHA" \
          "${options[@]}" > report.md 2> errors.txt || status=$?

        if [[ -s report.md ]]; then
          cat report.md
          problem="This PR loses support."
        else
          # An error quotes the table. It stays out of the comment, and out of the log, where the
          # runner looks for commands. Indented, it is a code block that no text can close.
          problem="The tables could not be compared."
          printf '## Op support\n\n%s\n\n' "$problem" | tee report.md
          head -c 60000 errors.txt | tr -d '\r' | sed 's/^/    /'
        fi >> "$GITHUB_STEP_SUMMARY"
        echo "report=$PWD/report.md" >> "$GITHUB_OUTPUT"

        if [[ $COMMAND == diff && $status != 0 ]]; then
          echo "::error::$problem See the job summary."
          exit "$status"
        fi

    - name: Write the comment
      if: steps.pr.outputs.number
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        NUMBER: ${{ steps.pr.outputs.number }}
        HEAD_SHA: ${{ steps.pr.outputs.head }}
        CHANGED: ${{ steps.diff.outputs.changed }}
        REPORT: ${{ steps.diff.outputs.report }}
        MARKER: <!-- opsatlas -->
      run: |
        run="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
        body="$MARKER"$'\n'"$(< "$REPORT")"$'\n\n'"As of $HEAD_SHA. [Job summary]($run)"
        issues="repos/$GITHUB_REPOSITORY/issues"
        id=$(
          gh api "$issues/$NUMBER/comments" --paginate \
            --jq '.[] | [.id, .user.login, .body] | @tsv' |
            awk -F '\t' '$2 == "github-actions[bot]" && index($3, ENVIRON["MARKER"]) == 1 &&
              !found++ { print $1 }'
        )
        if [[ $id ]]; then
          gh api "$issues/comments/$id" --method PATCH --silent -F body=@- <<< "$body"
        elif [[ $CHANGED ]]; then
          gh api "$issues/$NUMBER/comments" --method POST --silent -F body=@- <<< "$body"
        fi
