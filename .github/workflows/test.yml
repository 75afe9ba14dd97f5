name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile default --component rust-src
      - run: rustup default 1.95
      - name: Add a later compiler, for Rust kernels
        run: |
          rustup toolchain install 1.96 --profile minimal --component rust-src
          echo "FIRST_KERNEL_OTHER_RUST=$(rustc +1.96 --print sysroot)" >> "$GITHUB_ENV"
      - name: Keep the tools outside the checkout
        run: echo "FIRST_KERNEL_CACHE=$RUNNER_TEMP/first-kernel" >> "$GITHUB_ENV"
      - uses: actions/cache@v6
        with:
          path: ${{ runner.temp }}/first-kernel/tools
          key: tools-${{ hashFiles('crates/tools/src/lib.rs', 'web/package-lock.json', 'xtask/python/requirements.txt') }}
      - run: cargo xtask test
      - run: cargo xtask test model
      - name: Refuse to publish a book that is not live, or lacks the licences of its parts
        run: test -s target/book/live/engine.wasm && test -s target/book/live/licences.txt
      - uses: actions/upload-pages-artifact@v5
        with:
          path: target/book

  # The book is the same on every system, so publishing does not wait for these.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile default
      - run: rustup default 1.95
      - run: cargo xtask test rust

  # Rust kernels use an unstable target, which any release may change.
  stable-rust:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal --component rust-src
      - run: rustup default stable
      - run: cargo xtask setup nvrtc
      - run: "cargo test --test all -- --include-ignored rust::"

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile minimal
      - name: Refuse to publish a stale recording
        run: cargo +1.95 xtask record --check
      - id: deploy
        uses: actions/deploy-pages@v5
