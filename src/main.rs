fn main() -> std::process::ExitCode {
    licit::run(std::env::args_os())
}
