from opsatlas.cli import run

run()
