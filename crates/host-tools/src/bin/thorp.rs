//! The `thorp` command.

fn main() -> std::process::ExitCode {
    thorp_tools::cli::main(thorp_tools::Loader::new())
}
