"""Expected values, computed with the standard library and none of opsatlas."""

import csv
import re
from collections import defaultdict
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin, urlsplit

NAMES = {"MTL": "Metal", "HTP": "Hexagon"}


def verdicts(folder):
    """{(backend, op, params): "yes", "no" or "conflict"}"""
    seen = defaultdict(set)
    for path in folder.glob("*.csv"):
        with path.open(newline="") as file:
            for row in csv.DictReader(file):
                backend = NAMES.get(row["backend_reg_name"], row["backend_reg_name"])
                seen[backend, row["op_name"], row["op_params"]].add(row["error_message"])
    return {case: found.pop() if len(found) == 1 else "conflict" for case, found in seen.items()}


def cells(cases):
    """The `ops` of summary.json."""
    by_cell = defaultdict(list)
    for (backend, op, _), verdict in cases.items():
        by_cell[op, backend].append(verdict)

    def cell(found):
        kinds = "/".join(sorted(set(found)))
        status = {"": "unprobed", "yes": "full", "no": "none"}.get(kinds, "partial")
        return {"status": status, "supported": found.count("yes"), "probed": len(found)}

    ops, backends = ({key[side] for key in by_cell} for side in (0, 1))
    return {op: {backend: cell(by_cell[op, backend]) for backend in backends} for op in ops}


def parse(case):
    values = {}
    for key, value in re.findall(r"(\w+)(?:=(\[[^\]]*\]|[^,]*))?", case):
        values[key] = value or "1"
        if value.startswith("["):
            values |= {f"{key}[{n}]": part for n, part in enumerate(value[1:-1].split(","))}
    return values


def predict(entry, case):
    """The verdict that an entry of rules.json gives a case."""
    values = parse(case)

    def holds(condition):
        value = values.get(condition["key"])
        if "in" in condition:
            return value in condition["in"]
        if "not_in" in condition:
            return value not in condition["not_in"]
        if "same_as" in condition:
            return value == values.get(condition["same_as"])
        if "differs_from" in condition:
            return value != values.get(condition["differs_from"])
        low, high = condition.get("min", float("-inf")), condition.get("max", float("inf"))
        return value is not None and low <= float(value) <= high

    if any(all(map(holds, rule)) for rule in entry["rules"]):
        return entry["verdict"]
    return {"yes": "no", "no": "yes"}[entry["verdict"]]


class Html(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.ids, self.links, self.text = [], [], set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.tags.append((tag, attributes))
        if "id" in attributes:
            self.ids.append(attributes["id"])
        self.links |= {attributes[name] for name in ("href", "src") if attributes.get(name)}

    def handle_data(self, data):
        self.text += data


def broken_links(site, *, directory_urls=True):
    """Links and anchors that lead nowhere, and ids that a page has twice."""
    pages = {
        f"/root/{path.relative_to(site).as_posix()}": Html(path.read_text())
        for path in site.rglob("*.html")
        if path.name != "404.html"
    }
    files = {
        f"/root/{path.relative_to(site).as_posix()}" for path in site.rglob("*") if path.is_file()
    }
    broken = [
        (name, "repeated id") for name, page in pages.items() if len({*page.ids}) < len(page.ids)
    ]
    for name, page in pages.items():
        for link in {re.sub(r"\?[^#]*", "", link) for link in page.links}:
            target = urlsplit(urljoin(name, link))
            path = unquote(target.path)
            if directory_urls and path not in files:
                path = path.rstrip("/") + "/index.html"
            found = path in files and (not target.fragment or target.fragment in pages[path].ids)
            if not target.scheme and not found:
                broken.append((name, link))
    return broken
