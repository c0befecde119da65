# An alternative to `make setup`. TeX is not included: see docs/workflow.md.
name: densitylab
channels:
  - conda-forge
dependencies:
  - python=3.14
  - pip
  - pip:
      - --requirement requirements.txt
      - --editable .
