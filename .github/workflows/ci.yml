# Untried: this workflow has not run on GitHub. actionlint accepts it, and its scripts have run on Linux with Node 20.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { script: run, node: 20 }
          - { script: reports, node: 20 }
          # Untried: the tests on Node 22 and 24.
          - { script: run, node: 22 }
          - { script: run, node: 24 }
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          package-manager-cache: false
      # The tests of real Claude Code run in a network namespace, which Ubuntu otherwise keeps for root.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/${{ matrix.script }}

  # The tests cannot run on these two, so this job uses the tool as a user would. The bundler and the test runner need
  # Node 20.19. The tests also need every pinned release, and on macOS few are pinned: 0.50.0 is, and comes from its makers.
  use:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, node: "20.5.0" }
          # Untried: nothing has run on macOS.
          - { os: macos-latest, node: "24" }
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci --ignore-scripts && npm run build
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          package-manager-cache: false
      - run: |
          tool=$PWD/dist/cli/main.js
          cd "$(mktemp -d)"
          node "$tool" test --rtk 0.50.0
          node "$tool" init --rtk 0.50.0
          node "$tool" gate

  # The action from a clean checkout, so that it builds the tool, on a project that an earlier release set up.
  action:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: ./
        with:
          working-directory: test/released/fceb6bc
      - run: .ci/lint-workflows
