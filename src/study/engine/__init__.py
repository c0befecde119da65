"""Seeded, sharded and resumable Monte Carlo experiments, and their summaries."""
