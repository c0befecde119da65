"""Merge the block means and the provenance of all studies."""

from pathlib import Path

from study.engine.blocks import merge_blocks
from study.engine.jobs import redirect_output, to_paths
from study.engine.summaries import write_parquet
from study.report.provenance import compute_checksum, merge_studies, write_provenance
from study.studies import STUDIES

redirect_output(snakemake.log[0])
provenance = merge_studies(dict(zip(STUDIES, to_paths(snakemake.input.provenance), strict=True)))
block_files = {
    experiment: path
    for study, path in zip(STUDIES, to_paths(snakemake.input.blocks), strict=True)
    for experiment in provenance["studies"][study]["experiments"]
}
blocks_path = Path(snakemake.output.blocks)
write_parquet(merge_blocks(block_files), blocks_path)
provenance["checksums"] = {blocks_path.name: compute_checksum(blocks_path)}
write_provenance(provenance, Path(snakemake.output.provenance))
