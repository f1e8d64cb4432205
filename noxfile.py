"""`nox` runs every check; `nox -s benchmark` times the product."""

import os
import shutil
from pathlib import Path

import nox

nox.options.reuse_existing_virtualenvs = True

BIOME = "@biomejs/biome@2.6.13"


def install(session: nox.Session) -> None:
    session.install("-e", ".[dev]")


def require(session: nox.Session, program: str) -> None:
    """Programs that pip cannot install are optional, except in CI."""
    if not shutil.which(program):
        stop = session.error if os.environ.get("OPSATLAS_NO_SKIPS") else session.skip
        stop(f"{program} is not on PATH")


@nox.session
def lint(session: nox.Session) -> None:
    """Python style, types and layering, and the workflows' safety."""
    install(session)
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")
    session.run("lint-imports", "--no-logo")
    session.run("zizmor", "--offline", "--persona=pedantic", "action.yml", ".github")


@nox.session(python=False)
def actionlint(session: nox.Session) -> None:
    """The workflows' syntax and expressions."""
    require(session, "actionlint")
    session.run("actionlint")


@nox.session(python=False)
def web(session: nox.Session) -> None:
    """JavaScript and CSS. `nox -s web -- --write` fixes what it can."""
    require(session, "npx")
    session.run("npx", "--yes", BIOME, "check", "--error-on-warnings", *session.posargs)


@nox.session
def tests(session: nox.Session) -> None:
    """The test suite, browser tests included."""
    install(session)
    session.run("pytest", *(session.posargs or ["--numprocesses=auto", "--maxprocesses=4"]))


@nox.session(reuse_venv=False)
def wheel(session: nox.Session) -> None:
    """The built wheel makes a site away from the checkout."""
    work = Path(session.create_tmp()).resolve() / "wheel"
    shutil.rmtree(work, ignore_errors=True)
    tables = Path("docs/ops").resolve()
    session.install("build")
    session.run("python", "-m", "build", "--outdir", str(work), silent=True)
    session.install(str(next(work.glob("*.whl"))))
    session.chdir(work)
    session.run("opsatlas", "build", str(tables))
    for made in ("ops/MUL_MAT/index.html", "assets/opsatlas/explorer.js", "badges/ops/ADD.svg"):
        if not (work / "site" / made).is_file():
            session.error(f"the wheel's site lacks {made}")


@nox.session
def export(session: nox.Session) -> None:
    """Stock MkDocs and Zensical build an export, and its pages work in a browser."""
    install(session)
    # An environment of their own, so that neither can find the plugin.
    stock = Path(session.create_tmp()).resolve() / "stock"
    scripts = stock / Path(session.bin).name
    session.run("python", "-m", "venv", str(stock))
    packages = ("mkdocs<2", "mkdocs-material", "zensical")
    session.run(str(scripts / "pip"), "install", "--quiet", *packages, external=True)
    generators = os.pathsep.join(str(scripts / name) for name in ("mkdocs", "zensical"))
    session.run("pytest", "tests/browser/test_export.py", env={"OPSATLAS_GENERATORS": generators})


@nox.session(default=False)
def benchmark(session: nox.Session) -> None:
    """Times and peak memory beside the baselines."""
    install(session)
    # Installed packages come compiled, so the checkout should be too.
    session.run("python", "-m", "compileall", "-q", "generator")
    session.run("python", "-m", "tests.benchmark.run", *session.posargs)
