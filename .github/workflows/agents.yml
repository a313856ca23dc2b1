name: Real agents

on:
  schedule:
    - cron: '17 5 * * 1'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  agents:
    strategy:
      fail-fast: false
      matrix:
        # A failure with `latest` alone shows that an agent has changed.
        versions: [pinned, latest]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - name: Let the tests make network namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run test:agents
        env:
          AGENT_VERSIONS: ${{ matrix.versions }}
