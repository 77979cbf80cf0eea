fn main() -> std::process::ExitCode {
    embattle::main()
}
