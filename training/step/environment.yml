name: cpfn-step
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pythonocc-core=7.9.3=novtk*
