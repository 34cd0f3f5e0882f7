name: rtk-conform

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    defaults:
      run:
        working-directory: FOLDER
    env:
      # From npm 12, a package from a git URL or another URL needs these.
      npm_config_allow_git: root
      npm_config_allow_remote: root
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/cache@v5
        with:
          path: ~/.cache/rtk-conform/releases
          key: rtk-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles(LOCK) }}
