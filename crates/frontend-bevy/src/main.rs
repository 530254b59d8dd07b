//! The `thorp-viewer` command.

fn main() -> std::process::ExitCode {
    thorp_viewer::main(thorp_tools::Loader::new())
}
