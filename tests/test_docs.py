"""The manual's examples run, and nothing that users can set is missing from it."""

import argparse
import re
import shlex

import pytest

from opsatlas import limits
from opsatlas.cli import make_parser
from opsatlas.plugin.options import OpsAtlasConfig
from opsatlas.tables.notes import Note
from tests.support import DATA, ROOT, api, build, cli, export, process

README = (ROOT / "README.md").read_text()
MANUAL = {path.stem: path.read_text() for path in (ROOT / "docs/manual").glob("*.md")}


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL[page], re.DOTALL)


def subcommands():
    [action] = [a for a in make_parser()._actions if isinstance(a, argparse._SubParsersAction)]
    return action.choices


@pytest.fixture
def checkout(repo, monkeypatch):
    repo.commit("2026-01-01", Vulkan=(DATA / "clean.csv").read_text())
    monkeypatch.chdir(repo.path)
    return repo


@pytest.mark.parametrize(
    "command",
    [
        line
        for page in sorted(MANUAL)
        for block in examples(page, "sh")
        for line in block.splitlines()
    ],
)
def test_the_manuals_commands_run(checkout, command):
    program, *arguments = shlex.split(command)
    status, _, err = cli(*arguments)
    assert (program, status) == ("opsatlas", 0), err


def test_the_plugin_template_and_notes_examples_work(checkout):
    [config], [template] = examples("configuration", "yaml"), examples("configuration", "jinja")
    (checkout.path / "mkdocs.yml").write_text(config)
    (checkout.tables / "backends.toml").write_text(*examples("tables", "toml"))
    assert process("build", "--strict", module="mkdocs").status == 0
    assert (
        api(checkout.path / "site/support", "summary")["backends"]["Vulkan"]["updated"]
        == "2026-05-18"
    )
    (checkout.path / "mine/pages").mkdir(parents=True)
    (checkout.path / "mine/pages/op.md.jinja").write_text(template)
    site = export(".", checkout.path / "out", "--templates", "mine")
    assert "Questions about ABS?" in (site / "ops/ABS/index.md").read_text()


@pytest.mark.parametrize("name", subcommands())
def test_every_option_is_documented_and_help_has_valid_examples(name):
    command = subcommands()[name]
    [section] = [
        s for s in MANUAL["commands"].split("\n## ") if name in s.partition("\n")[0].split(", ")
    ]
    options = {option for action in command._actions for option in action.option_strings}
    assert [o for o in options - {"-h", "--help"} if not re.search(f"`{o}[` ]", section)] == []
    for example in command.epilog.splitlines()[1:]:
        assert make_parser().parse_args(shlex.split(example)[1:]).command == name


def test_every_setting_and_limit_is_documented():
    assert [
        name for name, _ in OpsAtlasConfig._schema if f"| `{name}` |" not in MANUAL["configuration"]
    ] == []
    assert [name for name in vars(Note()) if f"| `{name}` |" not in MANUAL["tables"]] == []
    stated = sorted(int(n.replace(",", "")) for n in re.findall(r"\| ([\d,]+) \|", MANUAL["input"]))
    assert stated == sorted(value for name, value in vars(limits).items() if name.isupper())


def test_the_documented_urls_exist(tmp_path):
    tables = tmp_path / "CUDA.csv"
    tables.write_text((ROOT / "docs/ops/CPU.csv").read_text().replace('"CPU"', '"CUDA"'))
    site = build(tables, tmp_path / "site")
    table = MANUAL["api"].split("## URLs\n")[1].split("\n## ")[0]
    urls = [
        url
        for line in table.splitlines()
        if line.startswith("| `")
        for url in re.findall("`(.*?)`", line)
    ]
    assert len(urls) > 15
    assert [url for url in urls if not (site / url.partition("#")[0].lstrip("/")).exists()] == []


@pytest.mark.parametrize(
    "example",
    re.findall(r"```console\n\$ opsatlas (.*?)```", README, re.DOTALL),
    ids=lambda e: e[:4],
)
def test_the_readmes_output_is_real(upstream_checkout, monkeypatch, example):
    command, _, output = example.partition("\n")
    monkeypatch.chdir(upstream_checkout.parent)
    assert cli(*shlex.split(command)).out.startswith(output)


def test_version():
    assert re.search(
        rf"^## {process('--version').out.split()[1]}$", (ROOT / "CHANGELOG.md").read_text(), re.M
    )
