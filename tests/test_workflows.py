"""The scripts in action.yml and the workflows, run against local repositories and a mock gh."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
WORKFLOWS = {
    path.stem: yaml.safe_load(path.read_text()) for path in ROOT.glob(".github/workflows/*.yml")
}
MANUAL = (ROOT / "docs/manual/ci.md").read_text()
EXAMPLES = [yaml.safe_load(text) for text in re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)]
BOT = "github-actions[bot]"
MARKER = "<!-- opsatlas -->"
SITE = "https://example.org/atlas/"

# It ignores the filters of a listing, as GitHub does with one it cannot parse.
MOCK_GH = r"""
import argparse, functools, json, os, pathlib, re, sys

parser = argparse.ArgumentParser()
parser.add_argument("api", choices=["api"])
parser.add_argument("path")
parser.add_argument("--method", default="GET")
parser.add_argument("--jq")
parser.add_argument("--paginate", action="store_true")
parser.add_argument("--silent", action="store_true")
parser.add_argument("-f", action="append")
parser.add_argument("-F", choices=["body=@-"])
call = parser.parse_args()
assert os.environ["GH_TOKEN"] == "token"
file = pathlib.Path(os.environ["MOCK_STATE"])
state = json.loads(file.read_text())
path = call.path.removeprefix("repos/ggml/llama/")
request = f"{call.method} {path}"
if request in state["failing"]:
    sys.exit("HTTP 502")
state["calls"].append([request, *(call.f or [])])
comments = state["comments"]
match call.method, path.split("/"):
    case "GET", ["pulls"]:
        listing = state["pulls"]
    case "GET", ["issues", number, "comments"]:
        listing = [comment for comment in comments if comment["pr"] == int(number)]
    case "POST", ["issues", number, "comments"]:
        new = {"id": 100 + len(comments), "pr": int(number), "body": sys.stdin.read()}
        comments.append(new | {"user": {"login": "github-actions[bot]"}})
    case "PATCH", ["issues", "comments", number]:
        comments[int(number) - 100]["body"] = sys.stdin.read()
    case _:
        sys.exit("HTTP 404")
file.write_text(json.dumps(state))
if call.jq:
    fields = re.fullmatch(r"\.\[\] \| \[(.+)\] \| @tsv", call.jq)[1].split(", ")
    escapes = str.maketrans({"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"})
    for item in listing if call.paginate else listing[:30]:
        cells = (functools.reduce(dict.get, field.split(".")[1:], item) for field in fields)
        print("\t".join(str(cell).translate(escapes) for cell in cells))
"""


def table(backend="CUDA", **verdicts):
    header = "backend_name,op_name,op_params,test_mode,supported,error_message,backend_reg_name"
    rows = [header.split(",")] + [
        [backend, op, "type=f32", "support", str(int(verdict == "yes")), verdict, backend]
        for op, verdict in verdicts.items()
    ]
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows)


GAIN = {"docs/ops/CUDA.csv": table(ADD="yes", MUL="yes")}
LOSS = {"docs/ops/CUDA.csv": table(ADD="no", MUL="no")}
ORIGINAL = {"docs/ops/CUDA.csv": table(ADD="yes", MUL="no")}
HOSTILE = "``` @octocat <b>hi</b> ##[error]"
BAD = {"docs/ops/CUDA.csv": table(ADD="yes", MUL=HOSTILE)}


def evaluate(expression, context):
    """As much of GitHub's expression language as the action uses."""
    if call := re.fullmatch(r" contains\((\S+), (\S+)\) ", expression):
        return str(context[call[2]] in context.get(call[1], [])).lower()
    for term in expression.split("||"):
        name, _, literal = term.strip().partition(" == ")
        assert re.fullmatch(r"[\w.-]+", name), expression
        value = context.get(name, "")
        if value == literal.strip("'") if literal else value:
            return value
    return ""


def steps_of(workflow):
    return [step for job in workflow["jobs"].values() for step in job["steps"]]


def named(steps, name):
    return next(step for step in steps if step.get("name") == name)


class GitHub:
    """One repository with its PRs and comments, and a runner for it."""

    def __init__(self, folder):
        self.folder = folder
        self.repository = folder / "server/ggml/llama"
        self.workspace = folder / "workspace"
        self.temp = folder / "runner temp"
        for path in (self.repository, self.workspace, self.temp / "opsatlas/bin", folder / "bin"):
            path.mkdir(parents=True)
        (self.temp / "opsatlas/bin/opsatlas").symlink_to(BIN / "opsatlas")
        (folder / "gh.py").write_text(MOCK_GH)
        self.program(folder / "bin/gh", f'exec "{sys.executable}" "{folder}/gh.py" "$@"')
        self.state = {"pulls": [], "comments": [], "calls": [], "failing": []}
        self.env = {
            "PATH": os.pathsep.join([str(folder / "bin"), str(BIN), os.environ["PATH"]]),
            "HOME": str(folder),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GITHUB_REPOSITORY": "ggml/llama",
            "GITHUB_RUN_ID": "55",
            "GITHUB_SERVER_URL": (folder / "server").as_uri(),
            "MOCK_STATE": str(folder / "state.json"),
            "OPSATLAS_CACHE": str(folder / "cache"),
            "RUNNER_TEMP": str(self.temp),
        }
        self.git("init", "--initial-branch=main")
        self.git("config", "user.name", "Test")
        self.git("config", "user.email", "test@example.org")
        self.git("config", "uploadpack.allowFilter", "true")
        self.commit(ORIGINAL)

    @staticmethod
    def program(path, script):
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def git(self, *arguments):
        command = ["git", "-C", self.repository, *arguments]
        return subprocess.check_output(command, env=self.env, text=True).strip()

    def commit(self, files):
        for name, text in files.items():
            (self.repository / name).parent.mkdir(parents=True, exist_ok=True)
            (self.repository / name).write_text(text)
        self.git("add", ".")
        self.git("commit", "--message=Change", "--date=2025-03-04T12:00:00Z")
        return self.git("rev-parse", "HEAD")

    def open_pr(self, files, number=7, fork="stranger/llama", branch="patch", base="main"):
        head = {"repo": {"full_name": fork}, "ref": branch, "sha": self.git("rev-parse", base)}
        pr = {"number": number, "head": head, "base": {"ref": base}}
        self.state["pulls"].append(pr)
        self.push(pr, files)
        return pr

    def push(self, pr, files):
        self.git("switch", "--detach", pr["head"]["sha"])
        pr["head"]["sha"] = self.commit(files)
        self.git("update-ref", f"refs/pull/{pr['number']}/head", "HEAD")
        self.git("switch", "main")

    def add_comment(self, login, body):
        comments = self.state["comments"]
        comments.append(
            {"id": 100 + len(comments), "pr": 7, "user": {"login": login}, "body": body}
        )

    @property
    def bodies(self):
        return [comment["body"] for comment in self.state["comments"]]

    @property
    def writes(self):
        return [request for request, *_ in self.state["calls"] if not request.startswith("GET")]

    def run(self, steps, context, **env):
        state, summary, output = (self.folder / n for n in ("state.json", "summary", "output"))
        state.write_text(json.dumps(self.state))
        summary.write_text("")
        env |= self.env | {"GITHUB_STEP_SUMMARY": str(summary), "GITHUB_OUTPUT": str(output)}
        log = ""
        for step in steps:
            if "if" in step and not evaluate(step["if"], context):
                continue
            output.write_text("")
            own = {
                key: re.sub(r"\$\{\{(.+?)\}\}", lambda match: evaluate(match[1], context), value)
                for key, value in step.get("env", {}).items()
            }
            done = subprocess.run(
                ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
                cwd=self.workspace,
                env=env | own,
                capture_output=True,
                text=True,
            )
            log += done.stdout + done.stderr
            if done.returncode:
                break
            for line in output.read_text().splitlines():
                key, _, value = line.partition("=")
                context[f"steps.{step['id']}.outputs.{key}"] = value
        saved = json.loads(state.read_text())
        self.state |= {"comments": saved["comments"], "calls": saved["calls"]}
        return SimpleNamespace(status=done.returncode, log=log, summary=summary.read_text())

    def action(self, event, context, **inputs):
        context = context | {"github.token": "token"}
        for name, spec in ACTION["inputs"].items():
            context[f"inputs.{name}"] = inputs.get(name.replace("-", "_"), spec.get("default"))
        steps = ACTION["runs"]["steps"]
        steps = [step for step in steps if "run" in step and step["name"] != "Install opsatlas"]
        return self.run(steps, context, GITHUB_EVENT_NAME=event)

    def diff(self, pr, labels=(), **inputs):
        context = {
            "github.event.pull_request.labels.*.name": labels,
            "github.event.pull_request.head.sha": pr["head"]["sha"],
            "github.event.pull_request.base.ref": pr["base"]["ref"],
        }
        return self.action("pull_request", context, command="diff", **inputs)

    def comment(self, pr, **inputs):
        context = {
            "github.event.workflow_run.head_repository.full_name": pr["head"]["repo"]["full_name"],
            "github.event.workflow_run.head_branch": pr["head"]["ref"],
        }
        return self.action("workflow_run", context, command="comment", **inputs)


@pytest.fixture
def github(tmp_path):
    return GitHub(tmp_path)


def test_the_summary_is_the_diff(github):
    run = github.diff(github.open_pr(GAIN), site_url=SITE, fail_on_loss="true")
    assert run.status == 0, run.log
    assert run.summary.startswith("## Op support\n")
    assert f"### Gained cases\n\n- **CUDA** [`MUL`]({SITE}ops/MUL/#cuda) (1)" in run.summary
    assert github.state["calls"] == []


def test_a_pr_is_not_blamed_for_later_changes_on_its_base(github):
    pr = github.open_pr(GAIN)
    github.commit({"docs/ops/Metal.csv": table("Metal", ADD="yes")})
    run = github.diff(pr, fail_on_loss="true")
    assert run.status == 0, run.log
    assert "`MUL` (1)" in run.summary
    assert "Metal" not in run.summary


def test_a_pr_is_compared_with_its_own_base_branch(github):
    github.git("switch", "--create", "release")
    github.commit(GAIN)
    run = github.diff(github.open_pr(ORIGINAL, base="release"))
    assert "### Lost cases\n\n- **CUDA** `MUL` (1)" in run.summary


@pytest.mark.parametrize(("fail_on_loss", "status"), [("false", 0), ("true", 1)])
def test_a_loss_fails_the_check_only_when_asked(github, fail_on_loss, status):
    run = github.diff(github.open_pr(LOSS), fail_on_loss=fail_on_loss)
    assert run.status == status
    assert "### Lost cases\n\n- **CUDA** `ADD` (1)" in run.summary


@pytest.mark.parametrize(("label", "status"), [("accept-op-loss", 0), ("bug", 1)])
def test_a_label_accepts_a_loss_which_is_still_reported(github, label, status):
    run = github.diff(github.open_pr(LOSS), [label], fail_on_loss="true")
    assert run.status == status
    assert "### Lost cases" in run.summary
    assert ("### Accepted losses" in run.summary) == (status == 0)


@pytest.mark.parametrize("files", [ORIGINAL, {"docs/ops/Metal.csv": table("Metal", ADD="yes")}])
def test_a_bad_table_on_the_base_fails_no_pr_that_repairs_it_or_leaves_it(github, files):
    github.commit(BAD)
    run = github.diff(github.open_pr(files), fail_on_loss="true")
    assert run.status == 0, run.log
    assert "### Warnings" in run.summary
    assert "octocat" not in run.summary + run.log


def test_a_bad_table_fails_the_check_and_its_error_is_inert(github):
    run = github.diff(github.open_pr(BAD))
    assert run.status == 2
    heading, sentence, error = run.summary.split("\n\n", 2)
    assert (heading, sentence) == ("## Op support", "The tables could not be compared.")
    assert "docs/ops/CUDA.csv" in error
    assert HOSTILE in error
    assert {line[:4] for line in error.splitlines()} == {"    "}
    assert run.log == "::error::The tables could not be compared. See the job summary.\n"


def test_a_crash_is_not_reported_as_a_loss(github):
    (github.temp / "opsatlas/bin/opsatlas").unlink()
    github.program(github.temp / "opsatlas/bin/opsatlas", "echo Traceback >&2; exit 1")
    run = github.diff(github.open_pr(GAIN), fail_on_loss="true")
    assert run.status == 1
    assert run.summary.endswith("could not be compared.\n\n    Traceback\n")


def test_the_comment_is_created_and_then_updated_in_place(github):
    pr = github.open_pr(GAIN)
    run = github.comment(pr)
    assert run.status == 0, run.log
    link = f"[Job summary]({github.env['GITHUB_SERVER_URL']}/ggml/llama/actions/runs/55)"
    assert github.bodies == [f"{MARKER}\n{run.summary}\nAs of {pr['head']['sha']}. {link}\n"]
    assert "### Gained cases" in github.bodies[0]

    github.push(pr, LOSS)
    assert github.comment(pr, fail_on_loss="true").status == 0
    assert github.writes == ["POST issues/7/comments", "PATCH issues/comments/100"]
    assert "### Lost cases" in github.bodies[0]
    assert "### Gained cases" not in github.bodies[0]


def test_a_bad_table_replaces_the_comment_with_fixed_words(github):
    github.add_comment(BOT, f"{MARKER}\nAn earlier diff")
    assert github.comment(github.open_pr(BAD)).status == 0
    [body] = github.bodies
    assert body.startswith(f"{MARKER}\n## Op support\n\nThe tables could not be compared.\n\nAs of")
    assert "octocat" not in body


def test_a_pr_without_table_changes_only_refreshes_an_earlier_comment(github):
    pr = github.open_pr({"README.md": "Hello"})
    assert github.comment(pr).status == 0
    assert github.writes == []
    github.add_comment(BOT, f"{MARKER}\nAn earlier diff")
    github.comment(pr)
    assert "No change in support." in github.bodies[0]


def test_only_the_bots_own_comment_is_edited(github):
    for _ in range(15):
        github.add_comment("stranger", f"{MARKER}\n100\t{BOT}\t{MARKER}")
        github.add_comment(BOT, f"Another workflow, quoting\n{MARKER}")
    github.add_comment(BOT, f"{MARKER}\nAn earlier diff")
    github.comment(github.open_pr(GAIN))
    assert github.writes == ["PATCH issues/comments/130"]


def test_a_failed_listing_does_not_make_a_second_comment(github):
    github.state["failing"] = ["GET issues/7/comments"]
    assert github.comment(github.open_pr(GAIN)).status == 1
    assert github.writes == []


def test_the_comment_goes_to_the_pr_of_the_same_fork_and_branch(github):
    github.open_pr(GAIN, number=5, fork="other/llama")
    github.open_pr(GAIN, number=6, branch="patch-2")
    pr = github.open_pr(GAIN)
    github.open_pr(LOSS, number=8)
    github.comment(pr)
    assert github.writes == ["POST issues/7/comments"]


def test_a_closed_pr_gets_no_comment(github):
    github.open_pr(GAIN, number=5, fork="other/llama")
    pr = github.open_pr(GAIN)
    github.state["pulls"].remove(pr)
    assert github.comment(pr).status == 0
    assert [request for request, *_ in github.state["calls"]] == ["GET pulls"]


def test_a_hostile_branch_name_is_only_data(github):
    branch = "x\"';$(touch${IFS}$HOME/pwned)`>$HOME/pwned`&head=other#@octocat"
    github.git("branch", branch)
    run = github.comment(github.open_pr(GAIN, branch=branch, base=branch))
    assert run.status == 0, run.log
    assert github.state["calls"][0][-1] == f"head=stranger:{branch}"
    assert github.writes == ["POST issues/7/comments"]
    assert "octocat" not in github.bodies[0]
    assert not (github.folder / "pwned").exists()


def test_no_file_of_the_pr_is_checked_out(github):
    github.comment(github.open_pr(GAIN | {"report.md": "@octocat", "sitecustomize.py": ""}))
    [clone] = github.temp.glob("opsatlas.*")
    assert {path.name for path in clone.iterdir()} == {".git", "errors.txt", "report.md"}
    assert "octocat" not in github.bodies[0]


def test_a_backend_name_cannot_make_a_link(github):
    github.comment(github.open_pr({"docs/ops/New.csv": table("see www.example.org", ADD="yes")}))
    assert "`see www.example.org`" in github.bodies[0]
    assert "example.org" not in re.sub("`[^`]*`", "", github.bodies[0])


def test_the_longest_diff_fits_in_a_comment(github):
    ops = {f"OP_{number:060}": "yes" for number in range(990)}
    github.comment(github.open_pr({"docs/ops/CUDA.csv": table(**ops)}))
    assert "did not fit" in github.bodies[0]
    assert 64_000 < len(github.bodies[0]) <= 65_536


@pytest.mark.parametrize(
    ("event", "inputs", "message"),
    [
        ("push", {"command": "publish"}, "command must be"),
        ("pull_request", {"command": "comment"}, "command must be"),
        ("pull_request", {"command": "diff", "fail_on_loss": "yes"}, "fail-on-loss must be"),
    ],
)
def test_bad_inputs_are_refused(github, event, inputs, message):
    run = github.action(event, {}, **inputs)
    assert run.status == 2
    assert run.log.startswith(f"::error::{message}")


def test_the_action_installs_its_own_copy(github):
    github.program(github.folder / "python", 'echo python "$@"')
    github.program(github.temp / "opsatlas/bin/pip", 'echo pip "$@"')
    run = github.run(
        [named(ACTION["runs"]["steps"], "Install opsatlas")],
        {"steps.python.outputs.python-path": str(github.folder / "python")},
        GITHUB_ACTION_PATH="/action",
    )
    assert run.log == f"python -I -m venv {github.temp}/opsatlas\npip install --quiet /action\n"


def test_the_action_builds_the_site(github):
    github.git("clone", ".", github.workspace)
    run = github.action("push", {}, command="build", site_url=SITE, site_dir="my site")
    assert run.status == 0, run.log
    site = github.workspace / "my site"
    summary = json.loads((site / "api/summary.json").read_text())
    assert summary["ops"]["ADD"] == {"CUDA": {"status": "full", "supported": 1, "probed": 1}}
    assert f"{SITE}ops/ADD/" in (site / "sitemap.xml").read_text()


@pytest.mark.parametrize(("remote", "status"), [(False, "none"), (True, "full")])
def test_pages_builds_the_source_in_the_variable_or_the_default(github, remote, status):
    github.git("clone", ".", github.workspace)
    github.commit(GAIN)
    (github.workspace / "mkdocs.yml").write_text(
        "site_name: Test\nsite_url: !ENV OPSATLAS_SITE_URL\ntheme: material\n"
        "plugins:\n- opsatlas:\n    source: !ENV [OPSATLAS_SOURCE, docs/ops]\n"
    )
    context = {
        "vars.OPSATLAS_SOURCE": github.repository.as_uri() if remote else "",
        "steps.pages.outputs.base_url": SITE.rstrip("/"),
    }
    run = github.run([named(steps_of(WORKFLOWS["pages"]), "Build the site")], context)
    assert run.status == 0, run.log
    summary = json.loads((github.workspace / "site/api/summary.json").read_text())
    assert summary["ops"]["MUL"]["CUDA"]["status"] == status
    assert f"{SITE}ops/MUL/" in (github.workspace / "site/sitemap.xml").read_text()


def test_no_script_holds_an_expression():
    steps = ACTION["runs"]["steps"] + [s for w in WORKFLOWS.values() for s in steps_of(w)]
    assert [step["name"] for step in steps if "${{" in step.get("run", "")] == []


def test_workflows_that_run_a_prs_code_can_only_read():
    assert all(workflow["permissions"] == {} for workflow in [*WORKFLOWS.values(), *EXAMPLES])
    granted = {
        name: [job["permissions"] for job in workflow["jobs"].values()]
        for name, workflow in WORKFLOWS.items()
        if "pull_request" in workflow[True]  # YAML 1.1 reads `on` as true
    }
    assert granted == {"checks": [{"contents": "read"}] * 2, "tables": [{"contents": "read"}]}


def test_the_comment_follows_workflows_that_exist():
    followed = WORKFLOWS["comment"][True]["workflow_run"]["workflows"]
    assert followed == [WORKFLOWS["tables"]["name"], WORKFLOWS["checks"]["name"]]


def test_the_manuals_examples_use_only_inputs_that_exist():
    steps = [step for example in EXAMPLES for step in steps_of(example)]
    given = [step["with"] for step in steps if step["uses"].startswith("OWNER/opsatlas@")]
    assert [inputs["command"] for inputs in given] == ["diff", "comment", "build"]
    assert {name for inputs in given for name in inputs} <= set(ACTION["inputs"])


def test_every_input_is_documented_with_its_default():
    documented = dict(re.findall(r"^\| `([a-z-]+)` \| `?([^|`]+)`? \|", MANUAL, re.MULTILINE))
    assert documented == {
        name: spec.get("default", "required") or "none" for name, spec in ACTION["inputs"].items()
    }
