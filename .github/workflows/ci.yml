name: CI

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
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm test
      - run: npm run test:install
      - name: Open the example in desktop VS Code
        if: runner.os != 'Linux'
        run: npm run test:desktop

  editor:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: micromamba create -y -q -p "$RUNNER_TEMP/code-server" -c conda-forge code-server
      - run: micromamba create -y -q -p "$RUNNER_TEMP/oldest" -c conda-forge code-server=4.99.4
      - name: Let the tests make network namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Try VS Code 1.99
        run: npm run test:editor -- smoke
        env:
          CODE_SERVER: ${{ runner.temp }}/oldest/bin/code-server
          CHROMIUM: /usr/bin/google-chrome
      - run: micromamba create -y -q -p "$RUNNER_TEMP/duckdb" -c conda-forge duckdb-cli
      - run: npm run test:editor
        env:
          DUCKDB: ${{ runner.temp }}/duckdb/bin/duckdb
          CODE_SERVER: ${{ runner.temp }}/code-server/bin/code-server
          CHROMIUM: /usr/bin/google-chrome
      - run: npm run format:check
      - run: npm run lint
      - run: npm run typecheck
      - uses: actions/upload-artifact@v4
        with:
          name: context-profiler.vsix
          path: context-profiler.vsix
