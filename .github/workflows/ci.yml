# Tests on Linux, macOS and Windows, and builds a release binary for each.
# This workflow has been checked with actionlint, and has never been run.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked --no-fail-fast

  binary:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    needs: test
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs a glibc as new as the one that it was built with.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      # Otherwise the program needs the Visual C++ runtime to be installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo build --locked --profile dist -p broodmate --target "$TARGET"
      - name: Run the bench, and pack the program
        # An artifact loses the executable bit, and a tar file keeps it.
        run: |
          program=broodmate
          if [ "$RUNNER_OS" = Windows ]; then program=broodmate.exe; fi
          "target/$TARGET/dist/$program" bench
          tar -czf "broodmate-$TARGET.tar.gz" README.md LICENSE-* -C "target/$TARGET/dist" "$program"
      - uses: actions/upload-artifact@v4
        with:
          name: broodmate-${{ matrix.target }}
          path: broodmate-${{ matrix.target }}.tar.gz
          if-no-files-found: error
