title: "spacy-argraph"
description: >
  From annotated arguments to a packaged pipeline: `spacy project run all`.
  Set a variable with `spacy project run all . --vars.corpus cdcp`.

vars:
  # open, open-essays, open-comments, cdcp, cdcp-merged, abstrct, microtexts-en, microtexts-de,
  # essays, essays-no-stances, or the path of your own annotations. The essays are for research
  # only, and AbstRCT and the microtexts for non-commercial use only.
  corpus: "open"
  # A name in configs/, or the path of a .cfg file.
  config: "small"
  # A folder that holds the public corpora, in place of downloads.
  local: ""
  lang: "en"
  # A Hugging Face name or a folder. Empty: the config's own.
  encoder: ""
  seed: 0
  # A GPU's number, or -1 for the CPU.
  gpu: -1
  # A trained pipeline whose weights are the start.
  start_from: ""
  # More settings of the config, such as "vars.epochs=20 vars.batch_size=4".
  # For the builders command: "gold-major-claim=true" or "pipeline=NAME".
  overrides: ""
  all: >-
    corpus='${vars.corpus}'
    config='${vars.config}'
    local='${vars.local}'
    lang='${vars.lang}'
    encoder='${vars.encoder}'
    seed='${vars.seed}'
    gpu='${vars.gpu}'
    start_from='${vars.start_from}'
    overrides='${vars.overrides}'

workflows:
  all: [fetch, convert, train, evaluate, package]

commands:
  - name: fetch
    help: "Download the corpus, or find it in the local folder, and check it"
    script: ["python scripts/workflow.py fetch ${vars.all}"]
  - name: convert
    help: "Split the corpus and write it as .spacy files under data/"
    script: ["python scripts/workflow.py convert ${vars.all}"]
  - name: train
    help: "Train the config on the corpus, into training/"
    script: ["python scripts/workflow.py train ${vars.all}"]
  - name: evaluate
    help: "Score the best checkpoint on the test set, into metrics/"
    script: ["python scripts/workflow.py evaluate ${vars.all}"]
  - name: package
    help: "Build an installable wheel under packages/"
    script: ["python scripts/workflow.py package ${vars.all}"]
  - name: package-compiled
    help: "Compile the best checkpoint to run without torch, and build its wheel"
    script: ["python scripts/workflow.py package_compiled ${vars.all}"]
  - name: bundle
    help: "Train and compile the bundled parser on the open corpus"
    script: ["python scripts/workflow.py bundle ${vars.all}"]
  - name: reproduce
    help: "Train and score AutoAM with the paper's settings on CDCP and the essays"
    script: ["python scripts/workflow.py reproduce ${vars.all}"]
  - name: ablate
    help: "Print AutoAM's ablation table on CDCP, with the small encoder"
    script: ["python scripts/workflow.py ablate ${vars.all}"]
  - name: builders
    help: "Print the builders paper's Table 1, with the position baseline and discourse"
    script: ["python scripts/workflow.py builders ${vars.all}"]
