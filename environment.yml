# For conda, Binder and JupyterHub. Run `conda env create -f environment.yml` in this folder.
name: next-batch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - jupyterlab>=4.2,<5
  - matplotlib>=3.9,<4
  - nbval>=0.11
  - numpy>=1.26,<3
  - pip
  - pip:
      # From pip, which has current builds for Windows and Apple silicon too.
      - tensorflow>=2.19,<3
      - --editable .
