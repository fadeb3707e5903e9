project:
  type: book
  resources: [nbs/verdict.png, tools/theme/*]
ipynb-filters: [tools/directives.py]
bibliography: refs.bib
language:
  section-title-appendices: Guides and reference
format:
  html:
    # Other themes and math renderers load from the web.
    theme: default
    html-math-method: mathml
    css: tools/theme/book.css
    grid: {sidebar-width: 270px, body-width: 900px, margin-width: 200px}
    number-depth: 1
    code-overflow: wrap
    include-in-header:
      text: |
        <link rel="icon" href="data:,">
        <script src="/tools/theme/book.js" defer></script>
book:
  title: ventbook
  subtitle: Can this estimate be trusted?
  page-navigation: true
  search: {type: overlay, keyboard-shortcut: ["/"]}
  sidebar: {collapse-level: 2}
  chapters:
    - index.qmd
    - part: Opening
      chapters:
        - nbs/01_story.ipynb
    - part: Data
      chapters:
        - nbs/02_ventilation.ipynb
        - nbs/03_charts.ipynb
    - part: The Q-learning failure
      chapters:
        - nbs/04_weights.ipynb
        - nbs/05_q_learning.ipynb
    - part: Effective sample size
      chapters:
        - nbs/06_effective_size.ipynb
    - part: Modelling the clinicians
      chapters:
        - nbs/07_calibration.ipynb
        - nbs/08_wrong_model.ipynb
        - nbs/09_memory.ipynb
    - part: The verdict
      chapters:
        - nbs/10_doubly_robust.ipynb
        - nbs/11_interval.ipynb
        - nbs/12_questions.ipynb
        - nbs/13_verdict.ipynb
    - part: Policy shaping
      chapters:
        - nbs/14_keeping_close.ipynb
        - nbs/15_actor_critic.ipynb
        - nbs/16_shaping.ipynb
    - part: Continuous actions
      chapters:
        - nbs/17_doses.ipynb
        - nbs/18_metric.ipynb
        - nbs/19_warfarin.ipynb
    - part: Real records
      chapters:
        - nbs/20_real_records.ipynb
  appendices:
    - part: Guides
      chapters:
        - nbs/guide/01_audit.ipynb
        - nbs/guide/01_columns.ipynb
        - nbs/guide/01_tables.ipynb
        - nbs/guide/01_report.ipynb
        - nbs/guide/01_questions.ipynb
        - nbs/guide/02_d3rlpy.ipynb
        - nbs/guide/03_hospital.ipynb
        - nbs/guide/03_first_question.ipynb
        - nbs/guide/03_rules.ipynb
        - nbs/guide/04_cluster.ipynb
    - part: Look it up
      chapters:
        - nbs/guide/05_limits.ipynb
        - nbs/guide/06_glossary.ipynb
        - nbs/guide/07_sources.ipynb
        - nbs/guide/08_coverage.ipynb
        - nbs/guide/08_benchmarks.ipynb
        - nbs/guide/09_install.ipynb
        - nbs/guide/10_files.ipynb
        - nbs/guide/11_upgrade.ipynb
    - part: reference/index.qmd
      chapters:
        - reference/audit.qmd
        - reference/compare.qmd
        - reference/Modify.qmd
        - reference/compare_behavior.qmd
        - reference/shape.qmd
        - reference/load_policy.qmd
        - reference/study.qmd
        - reference/simulate.qmd
        - reference/Simulator.qmd
        - reference/load_cohort.qmd
        - reference/kernel_value.qmd
        - reference/InputError.qmd
        - reference/cli-audit.qmd
        - reference/cli-compare.qmd
        - reference/cli-behavior.qmd
        - reference/cli-shape.qmd
        - reference/cli-study.qmd
        - reference/cli-simulate.qmd
        - reference/cli-cohort.qmd
        - reference/cli-kernel.qmd
    - references.qmd
