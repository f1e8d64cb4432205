"""The one-table summary that llama.cpp keeps in docs/ops.md."""

from collections import defaultdict

from opsatlas.render.addresses import Links, Names
from opsatlas.tables.collection import Collection

FULL, PARTIAL, NONE, UNPROBED = "✅", "🟡", "❌", "❔"


def support_table(collection: Collection, *, upstream: bool, site_url: str = "") -> str:
    seen: dict[tuple[str, str], set[bool]] = defaultdict(set)
    for probe in collection.groups:
        seen[probe.op, (probe.reg_name or probe.device) if upstream else probe.backend].add(
            probe.accepted
        )
    backends = sorted({name for _, name in seen}) if upstream else list(collection.by_backend)
    headings = [
        name + " (excerpt)" * (not upstream and collection.is_excerpt(name)) for name in backends
    ]
    links = Links(Names(collection.ops, ()), site_url)

    def mark(verdicts: set[bool] | None) -> str:
        if not verdicts:
            return NONE if upstream else UNPROBED
        return FULL if all(verdicts) else PARTIAL if any(verdicts) else NONE

    lines = [f"| Operation | {' | '.join(headings)} |", "|-----------|" + "------|" * len(backends)]
    for op in sorted(collection.ops):
        name = f"[{op}]({links.op(op)})" if site_url else op
        marks = (mark(seen.get((op, backend))) for backend in backends)
        lines.append(f"| {name:>32} | {' | '.join(marks)} |")
    return "\n".join(lines) + "\n"
