project:
  type: website

format:
  html:
    theme: cosmo
    toc: true
    keep-md: false

website:
  search: true
  navbar:
    background: primary
  sidebar:
    style: floating

metadata-files: [nbdev.yml, sidebar.yml]
