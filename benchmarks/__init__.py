"""Benchmarks of the library and the study against other packages. Run them with `make bench`."""
