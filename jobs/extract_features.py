"""Turn converted treebanks into per-verb feature records."""

from brutus.cli.main import run_job

if __name__ == "__main__":
    raise SystemExit(run_job("extract_features"))
