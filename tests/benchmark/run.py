"""Times every interface beside its baseline, in one run, and prints the ratios as Markdown.

Each figure is the median of whole processes, taken in turns so that a busy spell on the machine
slows every command alike. llama.cpp's tables are used when OPSATLAS_TEST_DATA names their folder.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from tests.benchmark import baseline, interactive
from tests.support import ROOT, SAMPLE, gzipped_size

BIN = Path(sys.executable).parent
BASELINE = [sys.executable, baseline.__file__]
# A small op, the one with the hardest rules, and the largest.
SHOWN_OPS = ("SILU", "MUL_MAT", "FLASH_ATTN_EXT")

# A child starts with its parent's peak memory, so the parent is a process that has next to none.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass
class Job:
    command: list
    against: str | None = None
    limit: float | None = None
    """The largest acceptable ratio to the job that it is timed against."""
    warm: bool = False
    new_folder: Path | None = None
    """Removed before each run. Otherwise a build replaces the site of the round before."""
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0

    def run(self, cache):
        if not self.warm:
            shutil.rmtree(cache, ignore_errors=True)
        if self.new_folder:
            shutil.rmtree(self.new_folder, ignore_errors=True)
        report = subprocess.check_output([sys.executable, "-S", "-c", MEASURE, *self.command])
        seconds, peak = map(float, report.split())
        self.seconds.append(seconds)
        self.megabytes = max(self.megabytes, peak / (2**20 if sys.platform == "darwin" else 2**10))


def jobs_on(name, tables, work, limits):
    """Every command on one set of tables."""
    opsatlas, out = BIN / "opsatlas", work / name
    out.mkdir()
    changed = shutil.copytree(tables, out / "changed", copy_function=shutil.copyfile)
    changed.chmod(0o755)
    interactive.flip_verdicts(changed / "Vulkan.csv")
    (out / "docs").mkdir()
    config = (
        f"INHERIT: {ROOT}/templates/theme/mkdocs.yml\nplugins:\n  opsatlas: {{source: {changed}}}\n"
    )
    (out / "mkdocs.yml").write_text(config)
    jobs = {"baseline table": Job([*BASELINE, "table", tables])}
    for kind in () if name == "tenfold" else ("plain", "floor"):
        subprocess.run([*BASELINE, kind, tables, out / kind], check=True)
        jobs[f"baseline {kind}"] = Job([BIN / "mkdocs", "build", "-f", out / kind / "mkdocs.yml"])
    site, table = f"{name}: baseline plain", f"{name}: baseline table"
    if name == "tenfold":
        site = limits["usual build"]
    jobs |= {
        "build": Job([opsatlas, "build", tables, "-d", out / "built", "--no-history"], site),
        "build into a new folder": Job(
            [opsatlas, "build", tables, "-d", out / "new", "--no-history"],
            site,
            new_folder=out / "new",
        ),
        "mkdocs build": Job([BIN / "mkdocs", "build", "-f", out / "mkdocs.yml"], site),
        "export": Job([opsatlas, "export", tables, "-d", out / "export", "--no-history"], site),
        "table": Job([opsatlas, "table", tables], table),
        **{f"show {op}": Job([opsatlas, "show", tables, "--op", op], table) for op in SHOWN_OPS},
        "model": Job([opsatlas, "model", "qwen3-8b", tables], table),
        "check": Job([opsatlas, "check", tables], table),
        "diff": Job([opsatlas, "diff", tables, changed], table),
    }
    for label, job in jobs.items():
        job.limit = limits.get(label)
    return {f"{name}: {label}": job for label, job in jobs.items()}


def november_jobs(data, work):
    shutil.unpack_archive(data / "upstream-2026-11.tar.xz", work)
    limits = {"build": 1 / 9, "model": 1}
    limits |= {f"show {op}": 1 / 1.5 for op in SHOWN_OPS}
    return jobs_on("november", work / "upstream-2026-11", work, limits)


def history_jobs(data, work):
    checkout = work / "llama.cpp"
    subprocess.run(["git", "clone", "-q", data / "upstream-history.bundle", checkout], check=True)
    build = [BIN / "opsatlas", "build", checkout, "-d", work / "with-history"]
    diff = [BIN / "opsatlas", "diff", f"{checkout}#pr-24215^", f"{checkout}#pr-24215"]
    return {
        "history: diff of one PR": Job(diff, "june: baseline table", 1.5),
        "history: build --no-history": Job([*build, "--no-history"]),
        "history: build, cold": Job(build, "june: baseline plain", 1),
        "history: build, cached": Job(build, "history: build --no-history", 1.25, warm=True),
    }


def print_times(jobs):
    print("| Work | Seconds | Peak MB | Ratio | To | Limit |\n|---|--:|--:|--:|---|--:|")
    missed = False
    for label, job in jobs.items():
        seconds = statistics.median(job.seconds)
        ratio = job.against and seconds / statistics.median(jobs[job.against].seconds)
        missed |= (over := bool(job.limit and ratio > job.limit))
        cells = [label, f"{seconds:.2f}", f"{job.megabytes:.0f}" * bool(job.megabytes)]
        cells += [f"{ratio:.2f}", job.against] if ratio else ["", ""]
        cells.append(f"{job.limit:.2f}{' MISSED' * over}" if job.limit else "")
        print(f"| {' | '.join(cells)} |")
    return missed


def print_sizes(folder):
    print("\n| Size | opsatlas, KB | plain, KB |\n|---|--:|--:|")
    for label, pattern in {
        "Largest op page": "ops/*/index.html",
        "Search index": "search/*.json",
    }.items():
        ours, plain = (
            max(f.stat().st_size for f in (folder / site).glob(pattern))
            for site in ("built", "plain/site")
        )
        print(f"| {label} | {ours / 1000:,.0f} | {plain / 1000:,.0f} |")
    for page, data in {"ops/FLASH_ATTN_EXT": "cases/FLASH_ATTN_EXT", "models": "models"}.items():
        zipped = gzipped_size(folder / "built", page, data)
        print(f"| {page} with its data, styles and scripts, gzipped | {zipped / 1000:,.0f} | |")


def main(work, rounds):
    os.environ["OPSATLAS_CACHE"] = str(work / "cache")
    data = os.environ.get("OPSATLAS_TEST_DATA")
    usual, tables = ("june", Path(data, "upstream").resolve()) if data else ("sample", SAMPLE)
    jobs = jobs_on("sample", SAMPLE, work, {})
    if data:
        jobs |= jobs_on(usual, tables, work, {"build": 1 / 6, "table": 1 / 2})
        jobs |= november_jobs(Path(data), work)
        jobs |= history_jobs(Path(data), work)
    subprocess.run([*BASELINE, "tenfold", tables, work / "tenfold-tables"], check=True)
    limits = {"usual build": f"{usual}: build"} | ({"build": 5, "table": 1 / 4} if data else {})
    jobs |= jobs_on("tenfold", work / "tenfold-tables", work, limits)
    for number in range(1, rounds + 1):
        print(f"Round {number} of {rounds}", file=sys.stderr)
        for job in jobs.values():
            job.run(work / "cache")
    names = dict.fromkeys(("sample", usual, "november" if data else usual, "tenfold"))
    for name in names:
        seconds = interactive.rebuild_seconds(work / name, max(rounds, 5))
        limit = 0.75 if name == "november" else None
        jobs[f"{name}: serve, table saved to page rebuilt"] = Job(
            [], f"{name}: build", limit, seconds=seconds
        )
    missed = print_times(jobs)
    print_sizes(work / ("november" if data else usual))
    print("\n| In a browser | Median, ms | Slowest, ms |\n|---|--:|--:|")
    for name in names:
        for label, times in interactive.browser_milliseconds(work / name / "built").items():
            print(f"| {name}: {label} | {statistics.median(times):.0f} | {max(times):.0f} |")
    return missed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch), parser.parse_args().rounds))
