project:
  type: website

format:
  html:
    theme: cosmo
    toc: true
    fontsize: 15px  # so that a line of 100 characters fits
    code-overflow: wrap
    html-math-method: mathml  # needs no script from the network
    grid:
      sidebar-width: 260px
      body-width: 1000px
      margin-width: 180px

website:
  search: true
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - index.ipynb
      - section: Guides
        contents: "guides/*.ipynb"
      - 00_package.ipynb
      - 01_errors.ipynb
      - 01_settings.ipynb
      - section: Storage
        contents: "02_storage/*.ipynb"
      - section: Corpus
        contents: "03_corpus/*.ipynb"
      - section: Features
        contents: "04_features/*.ipynb"
      - section: Clustering
        contents: "05_clustering/*.ipynb"
      - section: Evaluation
        contents: "06_evaluation/*.ipynb"
      - section: Models
        contents: "07_models/*.ipynb"
      - section: Experiments
        contents: "08_experiments/*.ipynb"
      - section: Reporting
        contents: "09_reporting/*.ipynb"
      - section: Commands
        contents: "10_commands/*.ipynb"
      - 11_cli.ipynb

metadata-files: [nbdev.yml]
