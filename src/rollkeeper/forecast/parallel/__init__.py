"""Sharing work out among cores, a caller's executor or a Dask cluster."""
