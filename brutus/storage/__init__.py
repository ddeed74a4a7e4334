"""Local files and S3."""
