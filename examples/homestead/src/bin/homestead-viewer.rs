//! Thorp's viewer, with the game's rules.

fn main() -> std::process::ExitCode {
    thorp_viewer::main(homestead::LOADER)
}
