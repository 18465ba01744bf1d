//! The kernel's load average.

/// Tasks running or waiting to run over the last minute, for each core that this process may use.
pub fn load_per_core() -> f64 {
    // The kernel gives it in 65,536ths.
    let load = rustix::system::sysinfo().loads[0] as f64 / 65_536.0;
    load / std::thread::available_parallelism().map_or(1, usize::from) as f64
}
