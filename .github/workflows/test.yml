name: test
on: [push, pull_request]

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95 && rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run
      - run: cargo clippy --locked --no-default-features --features cli -- -D warnings

  # These machines have no Golly and no X server, so they leave out the tests that need those.
  others:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The runner's only DX12 adapter is WARP, Windows' software one.
          - { os: windows-latest, backend: dx12, skipped: --skip subgroup_kernel --skip gives_wrong_cells --skip workgroups_of_64 }
          - { os: macos-latest, backend: metal }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      WGPU_BACKEND: ${{ matrix.backend }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: cargo build --locked --all-targets
      - run: cargo test --locked --lib --test core --test release
      - run: cargo test --locked --doc
      - run: cargo run --locked -- adapters
      # In CI a test fails if its need is not met, and these adapters lack OpenGL. WARP has no subgroups either.
      - name: The GPU tests
        shell: bash
        run: >-
          cargo test --locked --test system --
          --skip golly:: --skip listings:: --skip window:: --skip faults::
          --skip opengl ${{ matrix.skipped }}
