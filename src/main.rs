//! The `lifeboard` program.

fn main() -> std::process::ExitCode {
    lifeboard::program()
}
