title: The Price of a Constraint
author: The maintainers of The Price of a Constraint
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, build, benchmarks, code, docs, tests, tools, "*.md"]
bibtex_bibfiles: [book/references.bib]

# The book's repository, such as https://github.com/OWNER/NAME. Left empty, no page links to one.
repository:
  url: ""

execute:
  execute_notebooks: cache
  timeout: 300
  stderr_output: warn

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

latex:
  latex_engine: xelatex
  latex_documents:
    targetname: book.tex

sphinx:
  local_extensions:
    anchors: book/_ext
    execution: book/_ext
    printed: book/_ext
    quiz: book/_ext
    strict: book/_ext
    website: book/_ext
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_proof
    - sphinx_exercise
  config:
    language: en_GB
    version: "1.0"
    release: First edition
    bibtex_reference_style: author_year
    html_static_path: [book/_static]
    nb_execution_raise_on_error: true
    nb_merge_streams: true
    numfig_format: {figure: Figure %s, table: Table %s, code-block: Listing %s, section: Section %s}
    prf_realtyp_to_countertyp:
      {algorithm: theorem, corollary: theorem, definition: theorem, example: theorem, lemma: theorem,
       proposition: theorem, remark: theorem}

    # The site
    html_theme_options:
      navbar_persistent: []

    # The PDF
    latex_use_xindy: false
    latex_additional_files: [book/_latex/bbm.sty]
