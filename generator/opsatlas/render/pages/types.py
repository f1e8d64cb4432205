"""Weight types by backend, and one page a type."""

from collections.abc import Iterator
from itertools import groupby

from opsatlas.catalog import ops, quants, types
from opsatlas.catalog.types import WeightUse
from opsatlas.render.addresses import Links
from opsatlas.render.heatmap import Cell, Group, Row, cells
from opsatlas.render.page import Context, Page


def pages(context: Context) -> Iterator[Page]:
    """The heatmap of weight types, and each type's page."""
    atlas, links = context.atlas, context.links("types")
    uses = [use for use in types.weight_uses() if use.op in atlas.indexes]
    weights = [name for name in atlas.types if any(_is_weight(context, use, name) for use in uses)]
    groups = [
        Group(
            use.op,
            [
                Row(
                    name,
                    _as_weight(context, links, use, name),
                    links.type(name),
                    data={"data-type": name},
                )
                for name in weights
            ],
            use.role,
        )
        for use in uses
    ]
    description = "Which quantized and float weight types each ggml backend runs."
    variables = {"groups": groups, "uses": uses, "quants": quants.known().values()}
    yield Page("types", "types", "Weight types", description, variables)
    for name in atlas.types:
        yield _page(context, name, uses if name in weights else [])


def _page(context: Context, name: str, uses: list[WeightUse]) -> Page:
    atlas, folder = context.atlas, f"types/{context.names.types[name]}"
    links = context.links(folder)
    inference = [
        Row(use.op, _as_weight(context, links, use, name), links.op(use.op), use.role)
        for use in uses
    ]

    def any_role(op: str) -> Row:
        return Row(op, [*context.cells_by_type[op, name].values()], links.op(op))

    groups = (
        [Group("As model weights", inference, "in the form that inference uses")] if uses else []
    )
    groups += [
        Group(family, [*map(any_role, members)], f"every case with {name}")
        for family, members in groupby(atlas.types[name], lambda op: ops.get(op).family)
    ]
    family = types.family(name)
    # The narrowest group is the last.
    definitions = ["", *(g.definition for g in types.groups().values() if family in g.families)]
    variables: dict[str, object] = {"name": name, "family": family, "definition": definitions[-1]}
    variables |= {"groups": groups, "uses": uses}
    return Page(
        folder, "type", name, f"Which ops each ggml backend accepts with {name}.", variables
    )


def _is_weight(context: Context, use: WeightUse, name: str) -> bool:
    return types.family(name) != "Integers" and bool(
        context.atlas.indexes[use.op].where({use.key: name})
    )


def _as_weight(context: Context, links: Links, use: WeightUse, name: str) -> list[Cell]:
    where, subject = {use.key: name} | use.form, f"{use.op} with {name} weights"
    return cells(links, context.atlas.indexes[use.op], where, context.backends, subject)
