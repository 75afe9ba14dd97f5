name: test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  simulator:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
      - run: rustup update stable
      # first-kernel/ is the book's folder, as a copy or a git submodule.
      - run: cargo install --locked --path first-kernel
      - run: first-kernel exec cargo test
      - run: first-kernel exec cargo run --features ship-ptx
