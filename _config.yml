title: Word Vectors from Scratch
author: the Word Vectors from Scratch contributors
copyright: "2027"
exclude_patterns: [".*", _build, assignments, autograder, benchmarks, docs, solutions, src, tests]

execute:
  execute_notebooks: "off"  # book/_ext runs the cells, with a cache that follows their imports
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

bibtex_bibfiles: [book/references.bib]

html:
  favicon: book/_static/icon.svg

latex:
  use_jupyterbook_latex: false

sphinx:
  recursive_update: true
  local_extensions:
    wordbook: book/_ext
  config:
    # Jupyter Book's own list, less sphinx_thebe, whose script fails when it is not in use.
    extensions:
      - sphinx_togglebutton
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_external_toc
      - sphinx_design
      - sphinx_book_theme
      - sphinxcontrib.bibtex
      - sphinx_exercise
      - sphinx_proof
      - wordbook
    include_patterns: ["book/**.md"]
    html_copy_source: false  # the sources hold the removed cells
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_context:
      default_mode: auto
    html_theme_options:
      navbar_persistent: []
      use_download_button: false
      use_fullscreen_button: false
      footer_content_items: [extra-footer.html]
    language: en
    mathjax_path: mathjax/tex-chtml-nofont.js
    myst_heading_anchors: 3
    nb_merge_streams: true
    bibtex_reference_style: author_year
    bibtex_default_style: alphabetical  # book/_ext's
    numfig_format:
      figure: Figure %s
