fn main() -> std::process::ExitCode {
    bogorvm::cli::main()
}
