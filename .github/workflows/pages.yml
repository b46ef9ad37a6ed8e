# Publishes dist/. Once, in the repository's settings, set the source of Pages to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

# A deployment that has begun should finish.
concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      # Every build needs Node.js, which bundles the scripts.
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: rustup toolchain install 1.100 --profile minimal --target wasm32-unknown-unknown && rustup default 1.100
      # With micromamba, xtask installs Trunk and wasm-opt.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/qboard
            ~/.cargo/registry
            target
          key: pages-${{ runner.os }}-${{ hashFiles('xtask/src/tools.rs') }}-${{ hashFiles('Cargo.lock') }}
          restore-keys: pages-${{ runner.os }}-${{ hashFiles('xtask/src/tools.rs') }}-
      - run: cargo xtask dist
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
