"""Turn Penn trees and PropBank into CCG derivations with roles."""

from brutus.cli.main import run_job

if __name__ == "__main__":
    raise SystemExit(run_job("convert_treebank"))
