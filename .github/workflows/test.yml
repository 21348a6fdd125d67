name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, python: "3.11", tests: "--sudo" }
          - { system: ubuntu-latest, python: "3.13", tests: "--sudo" }
          # The slow files need work folders, signals and pipes as Linux has them.
          - { system: macos-latest, python: "3.13", tests: "--quick" }
          - { system: windows-latest, python: "3.13", tests: "--quick" }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python run.py test ${{ matrix.tests }}

  wheel:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip wheel --no-deps --wheel-dir dist .
      - name: Install the wheel, and run its kernels
        shell: bash
        run: |
          python -m pip install dist/*.whl
          fewest explore pancake:9
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.system }}
          path: dist/*.whl
