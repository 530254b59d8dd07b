//! The `thorp` command, with the game's rules: run, sweep, verify, diff and the rest.

fn main() -> std::process::ExitCode {
    thorp_tools::cli::main(homestead::LOADER)
}
