"""The benchmark suites, one per module. Each has a `run_suite()` that yields `Measurement`s."""
