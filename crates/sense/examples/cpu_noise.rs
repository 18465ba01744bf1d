//! Measures the CPU meter: how much foreign load it reports while only our own children keep every core busy,
//! and what a sample costs. Run it on a quiet machine; arguments are names of exempt programs.

use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{io, thread};

use nisse_sense::CpuMeter;

const LOADS: [(&str, &str); 3] = [
    ("steady children", "while :; do :; done"),
    ("longer grandchildren", "while :; do sh -c 'i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done'; done"),
    ("instant grandchildren", "while :; do /bin/true; done"),
];
const SAMPLES: usize = 100;
const INTERVAL: Duration = Duration::from_millis(100);
const WINDOW: usize = 3;

fn main() -> io::Result<()> {
    let exempt: Vec<String> = std::env::args().skip(1).collect();
    for (name, script) in LOADS {
        let start = |_| Command::new("sh").args(["-c", script]).spawn();
        let workers: Vec<Child> = (0..thread::available_parallelism()?.get()).map(start).collect::<Result<_, _>>()?;
        let outcome = measure(name, &exempt);
        for mut worker in workers {
            worker.kill()?;
            worker.wait()?;
        }
        outcome?;
    }
    Ok(())
}

fn measure(name: &str, exempt: &[String]) -> io::Result<()> {
    let mut meter = CpuMeter::new();
    let (mut others, mut costs) = (Vec::new(), Vec::new());
    for _ in 0..SAMPLES {
        thread::sleep(INTERVAL);
        let started = Instant::now();
        let times = meter.sample(exempt)?;
        costs.push(started.elapsed());
        others.push((Instant::now(), times.all.as_secs_f64() - (times.ours + times.exempt).as_secs_f64()));
    }
    let cores =
        |window: &[(Instant, f64)]| (window[WINDOW].1 - window[0].1) / (window[WINDOW].0 - window[0].0).as_secs_f64();
    let mut noise: Vec<f64> = others.windows(WINDOW + 1).map(cores).collect();
    noise.sort_by(f64::total_cmp);
    costs.sort();
    let [least, median, p95, most] = [0, 50, 95, 100].map(|percent| noise[(noise.len() - 1) * percent / 100]);
    println!(
        "{name}: others over 300 ms, in cores: min {least:.3}, median {median:.3}, p95 {p95:.3}, max {most:.3}; \
         a sample: median {:.0?}, p95 {:.0?}",
        costs[SAMPLES / 2],
        costs[SAMPLES * 95 / 100],
    );
    Ok(())
}
