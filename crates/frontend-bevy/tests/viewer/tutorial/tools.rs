fn main() -> std::process::ExitCode {
    thorp_tools::cli::main(shrine::LOADER)
}
