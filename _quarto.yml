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
    - part: A trial's question
      chapters:
        - nbs/21_over_time.ipynb
        - nbs/22_target_trial.ipynb
  appendices:
    - part: Guides
      chapters:
        - nbs/guide/install.ipynb
        - nbs/guide/cap.ipynb
        - nbs/guide/audit.ipynb
        - nbs/guide/columns.ipynb
        - nbs/guide/tables.ipynb
        - nbs/guide/report.ipynb
        - nbs/guide/questions.ipynb
        - nbs/guide/models.ipynb
        - nbs/guide/d3rlpy.ipynb
        - nbs/guide/hospital.ipynb
        - nbs/guide/first_question.ipynb
        - nbs/guide/trial.ipynb
        - nbs/guide/rules.ipynb
        - nbs/guide/cluster.ipynb
    - part: Look it up
      chapters:
        - nbs/guide/limits.ipynb
        - nbs/guide/glossary.ipynb
        - nbs/guide/notation.ipynb
        - nbs/guide/sources.ipynb
        - nbs/guide/coverage.ipynb
        - nbs/guide/benchmarks.ipynb
        - nbs/guide/files.ipynb
        - nbs/guide/json.ipynb
        - nbs/guide/saved.ipynb
        - CHANGELOG.md
    - part: reference/index.qmd
      chapters:
        - reference/audit.qmd
        - reference/fit.qmd
        - reference/compare.qmd
        - reference/trial.qmd
        - reference/pool.qmd
        - reference/Modify.qmd
        - reference/Start.qmd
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
        - reference/cli-trial.qmd
        - reference/cli-pool.qmd
        - reference/cli-behavior.qmd
        - reference/cli-shape.qmd
        - reference/cli-study.qmd
        - reference/cli-simulate.qmd
        - reference/cli-cohort.qmd
        - reference/cli-kernel.qmd
    - references.qmd
