"""Finding the model that a user names, by its id or by its graph's file."""

from pathlib import Path

from opsatlas.analysis.atlas import Atlas
from opsatlas.analysis.models.graphs import Model, own_models, shipped_model
from opsatlas.analysis.models.outlook import source_models
from opsatlas.catalog import models as catalog
from opsatlas.errors import InputError, printable
from opsatlas.loading import names
from opsatlas.sources import open_source
from opsatlas.sources.model import STANDARD_INPUT, is_table
from opsatlas.tables.collection import read_source


def find_model(name: str, atlas: Atlas) -> Model:
    """A model of the catalog or of the atlas's source, or the one in a file."""
    is_file = Path(name).exists() and not Path(name).is_dir()
    if is_file or name == STANDARD_INPUT or is_table(Path(name).name):
        return _read_model(name)
    own = {model.facts.id: model for model in source_models(atlas)}
    titles = {names.squeezed(facts.title): facts.id for facts in catalog.known().values()}
    found = titles.get(names.squeezed(name)) or names.find_one(
        "model", name, [*own, *catalog.known()]
    )
    return own.get(found) or shipped_model(found)


def _read_model(name: str) -> Model:
    path = Path(name)
    if path.suffix.lower() == ".gguf":
        raise InputError(
            f"{printable(name)}: give the table of this model's graph, not the model. Run: "
            "test-export-graph-ops -m model.gguf -o graph.txt && "
            "test-backend-ops support --test-file graph.txt -b CPU --output csv > model.csv"
        )
    variants = (path.with_stem(f"{path.stem}.{word}") for word in catalog.FUSED_OPS.values())
    files = [name, *(str(variant) for variant in variants if variant.is_file())]
    models = own_models(
        [graph for file in files for graph in read_source(open_source(file)).graphs]
    )
    if not models:
        raise InputError(
            f"{printable(name)}: this holds cases of the test suite, and no model's graph. "
            "Make one with: test-backend-ops support --test-file graph.txt --output csv"
        )
    return models[0]
