# Publish to PyPI when a tag such as v0.2.0 is pushed. First register this workflow, with the
# environment "pypi", as the project's trusted publisher on PyPI.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    env:
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - name: The tag must be the version in settings.ini
        run: grep -qxF "version = ${GITHUB_REF_NAME#v}" settings.ini
      - run: make test
      - run: .venv/bin/python -m build
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist
  publish:
    needs: build
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
