title: Linear regression, derived and checked
author: The course's maintainers
copyright: "2027"
only_build_toc_files: false  # it would search every folder; include_patterns below does not
exclude_patterns: [".*"]  # such as .venv, which is slow to search for pages

execute:
  execute_notebooks: cache
  timeout: 120
  stderr_output: warn

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

latex:
  latex_engine: xelatex
  latex_documents:
    targetname: linear-regression.tex

sphinx:
  config:
    # In place of Jupyter Book's own list, whose sphinx_thebe points at a CDN and declares its constants twice.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_exercise
      - sphinx_external_toc
      - sphinx_jupyterbook_latex
      - sphinx_multitoc_numbering
      - sphinx_togglebutton
      - sphinx-mathjax-offline
      - lecture_book.downloads
      - lecture_book.extension
      - lecture_book.drills
      - lecture_book.slides
      - lecture_book.practice
      - lecture_book.left_out
    # For an "Open in Colab" button: where the built site is on GitHub, as https://github.com/OWNER/REPOSITORY/tree/BRANCH
    github_folder: ""
    include_patterns: ["book/pages/*.md"]
    myst_heading_anchors: 3  # lets a page link to a section, as bases.md#the-bias
    autodoc_member_order: bysource
    autodoc_typehints: none
    add_module_names: false
    toc_object_entries: false
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_merge_streams: true
    latex_domain_indices: false
    latex_use_xindy: false
    latex_elements:
      papersize: a4paper
      extraclassoptions: openany,oneside
