//! The `vaquita` program.

fn main() -> std::process::ExitCode {
    vaquita::main()
}
