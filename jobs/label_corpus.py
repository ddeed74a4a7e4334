"""Label a collection into a folder of records."""

from brutus.cli.main import run_job

if __name__ == "__main__":
    raise SystemExit(run_job("label_corpus"))
