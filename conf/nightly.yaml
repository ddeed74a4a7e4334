# A scheduled run:
#   spark-submit jobs/label_corpus.py --config conf/nightly.yaml --input URI --output URI
# Every flag of the job is a key here, with `_` for `-`. Flags win.
format: parquet
max_rejected: 0.1%  # a few damaged documents do not fail the night; they stay in _rejects-*
prune: false        # rows of deleted files stay
