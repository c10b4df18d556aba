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
      - run.ipynb
      - section: Guides
        contents: "guides/*.ipynb"
      - 00_errors.ipynb
      - 01_settings.ipynb
      - 02_parallel.ipynb
      - section: Storage
        contents: "03_storage/**/*.ipynb"
      - section: Corpus
        contents: "04_corpus/**/*.ipynb"
      - section: Features
        contents: "05_features/**/*.ipynb"
      - section: Embedding
        contents: "06_embedding/**/*.ipynb"
      - section: Plotting
        contents: "07_plotting/**/*.ipynb"
      - section: Clustering
        contents: "08_clustering/**/*.ipynb"
      - section: Evaluation
        contents: "09_evaluation/**/*.ipynb"
      - section: Models
        contents: "10_models/**/*.ipynb"
      - section: Experiments
        contents: "11_experiments/**/*.ipynb"
      - section: Reporting
        contents: "12_reporting/**/*.ipynb"
      - section: Catalogue
        contents: "13_catalogue/**/*.ipynb"
      - section: Commands
        contents: "14_commands/**/*.ipynb"
      - 15_cli.ipynb
      - 16_package.ipynb

metadata-files: [nbdev.yml]
