"""The jobs' logic. The only code that imports pyspark."""
