/// An audit makes millions of small allocations on all cores, which this serves faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    licit::run(std::env::args_os())
}
