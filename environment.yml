# conda env create -f environment.yml
# conda gives Python, make and Quarto (for `make docs`). The libraries come from pip, at the versions
# that the results were made with; conda-forge's nbdev is too old.
name: sfl-lyrics
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - make
  - quarto
  - pip
  - pip:
      - -c constraints.txt
      - -e .[dev]
