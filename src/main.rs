//! The `judge` binary.

fn main() -> std::process::ExitCode {
    bone_judge::main()
}
