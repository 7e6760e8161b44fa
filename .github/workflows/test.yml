# Checked with actionlint, in .ci/workflow.test.ts. It has never run on GitHub: see docs/testing.md.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: ${{ matrix.os }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
        node: [20, 24]
    steps:
      - uses: actions/checkout@v5
        with:
          # The upgrade test builds an earlier commit.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm

      - name: Install the sandbox's programs and the tests' tools
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends bubblewrap lsof python3-venv ripgrep socat
          # Ubuntu 24.04 refuses bubblewrap its namespaces otherwise.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install the dependencies and the agent CLIs
        run: node scripts/install.mjs

      - run: npm run lint
      - run: npm run typecheck
      - run: npm run typecheck:spa

      - name: Test
        if: runner.os == 'Linux'
        run: npm test && npm run test:long
      # The sandbox's tests are written for Linux, and under CI `npm test` fails when it has to leave them out.
      - name: Test, without the sandbox
        if: runner.os == 'macOS'
        run: npm run build && npx vitest run

      - name: Upgrade from the first release
        if: runner.os == 'Linux'
        run: npx vitest run --config .ci/vitest.config.ts .ci/upgrade.test.ts
