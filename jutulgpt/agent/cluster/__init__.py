"""Tasks on a Dask cluster, whose workers share no files with this machine."""
