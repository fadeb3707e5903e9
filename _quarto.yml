project:
  type: book
  resources: [nbs/verdict.png]
ipynb-filters: [tools/directives.py]
bibliography: refs.bib
format:
  html:
    # Other themes and math renderers load from the web.
    theme: default
    html-math-method: mathml
    css: tools/book.css
    number-depth: 1
    code-overflow: wrap
    include-in-header:
      text: <link rel="icon" href="data:,">
book:
  title: ventbook
  subtitle: Can this estimate be trusted?
  page-navigation: true
  search: {type: overlay, keyboard-shortcut: ["/"]}
  sidebar: {collapse-level: 1}
  chapters:
    - index.qmd
    - part: Guides
      chapters:
        - nbs/guide/01_audit.ipynb
        - nbs/guide/01_tables.ipynb
        - nbs/guide/01_report.ipynb
        - nbs/guide/01_questions.ipynb
        - nbs/guide/02_d3rlpy.ipynb
        - nbs/guide/03_hospital.ipynb
        - nbs/guide/04_cluster.ipynb
    - part: Decisions and a simulated ward
      chapters:
        - nbs/1_data/01_table.ipynb
        - nbs/1_data/05_physiology.ipynb
        - nbs/1_data/06_clinicians.ipynb
        - nbs/1_data/07_simulator.ipynb
        - nbs/1_data/08_tabular.ipynb
    - part: Hospital records
      chapters:
        - nbs/1_data/10_items.ipynb
        - nbs/1_data/11_rules.ipynb
        - nbs/1_data/16_ventilation.ipynb
        - nbs/1_data/18_actions.ipynb
        - nbs/1_data/19_states.ipynb
        - nbs/1_data/20_scores.ipynb
        - nbs/1_data/21_impute.ipynb
        - nbs/1_data/22_cohort.ipynb
        - nbs/1_data/23_describe.ipynb
        - nbs/1_data/24_readings.ipynb
    - part: Estimating a policy's value
      chapters:
        - nbs/2_estimators/00_weights.ipynb
        - nbs/2_estimators/01_importance.ipynb
        - nbs/2_estimators/02_bootstrap.ipynb
    - part: How Q-learning fails
      chapters:
        - nbs/3_q_learning/00_states.ipynb
        - nbs/3_q_learning/01_q_learning.ipynb
        - nbs/3_q_learning/02_models.ipynb
        - nbs/3_q_learning/03_failure.ipynb
    - part: The effective sample size
      chapters:
        - nbs/4_ess/00_definition.ipynb
        - nbs/4_ess/01_diagnostics.ipynb
        - nbs/4_ess/02_influence.ipynb
        - nbs/4_ess/03_warnings.ipynb
        - nbs/4_ess/04_horizon.ipynb
    - part: Modelling the clinicians
      chapters:
        - nbs/5_behavior/00_metrics.ipynb
        - nbs/5_behavior/01_recalibration.ipynb
        - nbs/5_behavior/02_classifiers.ipynb
        - nbs/5_behavior/03_selection.ipynb
        - nbs/5_behavior/04_comparison.ipynb
        - nbs/5_behavior/05_results.ipynb
        - nbs/5_behavior/06_balance.ipynb
        - nbs/5_behavior/07_cost.ipynb
        - nbs/07_clinicians.ipynb
    - part: The verdict
      chapters:
        - nbs/09_doubly_robust.ipynb
        - nbs/10_interval.ipynb
        - nbs/11_coverage.ipynb
        - nbs/12_questions.ipynb
        - nbs/13_verdict.ipynb
    - part: Shaping a policy
      chapters:
        - nbs/7_shaping/00_divergences.ipynb
        - nbs/7_shaping/01_actor_critic.ipynb
        - nbs/7_shaping/06_sweep.ipynb
        - nbs/7_shaping/07_closed_form.ipynb
        - nbs/7_shaping/08_advantages.ipynb
        - nbs/7_shaping/12_selection.ipynb
        - nbs/7_shaping/13_judging.ipynb
        - nbs/7_shaping/14_paper.ipynb
        - nbs/7_shaping/15_truth.ipynb
        - nbs/7_shaping/16_does_it_work.ipynb
    - part: Continuous actions
      chapters:
        - nbs/8_kernel/00_table.ipynb
        - nbs/8_kernel/01_domains.ipynb
        - nbs/8_kernel/02_smoothing.ipynb
        - nbs/8_kernel/04_reward.ipynb
        - nbs/8_kernel/05_bandwidth.ipynb
        - nbs/8_kernel/06_metric.ipynb
        - nbs/8_kernel/07_density.ipynb
        - nbs/8_kernel/08_robust.ipynb
        - nbs/8_kernel/09_value.ipynb
        - nbs/8_kernel/10_experiments.ipynb
        - nbs/8_kernel/11_warfarin.ipynb
        - nbs/8_kernel/12_ventilator.ipynb
    - part: Look it up
      chapters:
        - nbs/guide/05_limits.ipynb
        - nbs/guide/06_glossary.ipynb
        - nbs/guide/07_sources.ipynb
        - nbs/guide/08_benchmarks.ipynb
        - nbs/guide/09_commands.ipynb
        - nbs/guide/10_files.ipynb
        - reference/api.qmd
        - references.qmd
quartodoc:
  package: ventbook
  sections:
    - title: Reference
      contents:
        - kind: page
          path: api
          summary: {name: Python reference}
          contents:
            - audit
            - compare
            - compare_behavior
            - kernel_value
            - load_cohort
            - load_policy
            - shape
            - simulate
            - study
            - InputError
            - Modify
            - Simulator
            - name: verdict.result.Audit
              members: []
