"""Replace the model of the method `selector` in the library, atomically."""

import shutil

from densitylab.utils.source_hash import SOURCE_ROOT
from study.engine.jobs import redirect_output

redirect_output(snakemake.log[0])
model_path = SOURCE_ROOT / "densitylab/estimators/selector.npz"
temporary_path = model_path.with_suffix(".partial")
shutil.copyfile(snakemake.input.model, temporary_path)
temporary_path.replace(model_path)
