name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: sudo apt-get update -qq && sudo apt-get install -qq parallel
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: macos-latest, kernels: neon }
          - { system: windows-latest, kernels: avx2 }
    runs-on: ${{ matrix.system }}
    env:
      QUEENS_TEST_KERNELS: ${{ matrix.kernels }}
    steps:
      - uses: actions/checkout@v5
      - run: cargo test --locked

  oldest-rust:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.100 --profile minimal
      - run: cargo +1.100 test --locked

  docs:
    runs-on: ubuntu-latest
    env:
      RUSTDOCFLAGS: -D warnings
    steps:
      - uses: actions/checkout@v5
      - run: cargo doc --locked --no-deps
