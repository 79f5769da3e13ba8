"""Run a job in this process, in several, or on a Dask cluster."""
