# Test every change, and publish the book from main. In the repository's settings, set the source
# of Pages to "GitHub Actions". Tests that need the open data skip here, with a warning.
name: Test and publish the book
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu # the CUDA build would fill the disk
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: quarto-dev/quarto-actions/setup@v2
        with:
          version: 1.9.38
      - run: make test
      - run: make test-site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _book
  windows: # many hospitals run it. The commands are those of the guide to target trials
    runs-on: windows-latest
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install .
      - run: |
          ventbook trial --example driving-pressure > protocol.toml
          for seed in 1 2 3; do
            ventbook simulate --patients 400 --seed $seed --out $seed.csv
            ventbook trial protocol.toml $seed.csv --out site$seed
          done
          ventbook trial protocol.toml 1.csv --out site1  # a rerun replaces its own files
          ventbook pool site1 site2 site3 --out pooled.html
          grep -q "3 simulated hospitals pooled" pooled.html
  publish:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
