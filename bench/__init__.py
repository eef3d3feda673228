"""Benchmarks. Each module has a `run()` that yields one `Figure` for each target."""
