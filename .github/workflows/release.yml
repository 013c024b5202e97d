# A tag such as v0.2.0 builds an archive and a wheel for each platform, and gathers them in a draft release.
name: release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - run: rustup default 1.95
      - name: The tag is the crate's version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid | sed 's/.*[#@]//')"
      - if: runner.os != 'Linux'
        run: scripts/archive dist
      # A program needs the glibc that it was built with, and this container's is 2.28.
      - if: runner.os == 'Linux'
        run: |
          mkdir dist
          docker run --rm --user "$(id -u):$(id -g)" --volume "$HOME:$HOME" --workdir "$PWD" \
            --env HOME --env "PATH=$HOME/.cargo/bin:/opt/rh/gcc-toolset-14/root/usr/bin:/usr/bin" \
            "quay.io/pypa/manylinux_2_28_$(uname -m)" scripts/archive dist
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist --target-dir target/wheel
          manylinux: "2_28"
          rust-toolchain: "1.95"
      - name: The wheel installs and runs
        run: |
          python -m pip install dist/*.whl
          python -c "import lifeboard; assert lifeboard.Pattern.named('acorn').identify().lifespan == 5206"
          lifeboard run acorn --gens 5206 --json | grep '"population":633,'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist

  draft:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
