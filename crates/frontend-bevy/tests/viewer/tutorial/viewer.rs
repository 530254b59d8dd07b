fn main() -> std::process::ExitCode {
    thorp_viewer::main(shrine::LOADER)
}
