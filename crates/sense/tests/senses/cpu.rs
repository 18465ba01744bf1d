//! The CPU meter, on real processes. They burn set amounts of CPU time, so other load on the machine does not matter.

use std::fs;
use std::time::Duration;

use nisse_sense::{CpuMeter, CpuTimes};
use rustix::process::{WaitOptions, getpid, set_child_subreaper, wait};
use rustix::time::{ClockId, clock_gettime};

use crate::rig::{alone, eventually, runtime_dir, sh, start};

/// Writes a program `~/NAME MS` that burns that much CPU time, its start-up included.
fn install_burner(name: &str) {
    let script = "#!/usr/bin/python3 -S\nimport sys, time\nwhile time.process_time() * 1000 < int(sys.argv[1]): pass\n";
    fs::write(runtime_dir().join(name), script).unwrap();
    sh(&format!("chmod +x ~/{name}"));
}

/// Starts a process that is not our descendant. It runs `script` once `~/go` exists, and then creates `~/done`.
fn stranger(script: &str) -> u32 {
    let waits =
        format!("for i in $(seq 900); do [ -e ~/go ] && break; sleep 0.1; done; {script}; touch ~/done; sleep 5");
    sh(&format!("({waits}) >/dev/null 2>&1 & echo $!")).trim().parse().unwrap()
}

fn own_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap()
}

/// Milliseconds of (all, ours without the test's own, exempt) until `~/done` appears. No figure may fall on the way.
async fn used_until_done(mut sample: impl FnMut() -> CpuTimes) -> (u128, u128, u128) {
    let first = sample();
    let (mut last, own) = (first, own_time());
    fs::write(runtime_dir().join("go"), "").unwrap();
    eventually("the work is done", async || {
        let done = runtime_dir().join("done").exists();
        let now = sample();
        assert!(now.all >= last.all && now.ours >= last.ours && now.exempt >= last.exempt, "{last:?}, then {now:?}");
        last = now;
        done
    })
    .await;
    let ours = (last.ours - first.ours).saturating_sub(own_time() - own);
    ((last.all - first.all).as_millis(), ours.as_millis(), (last.exempt - first.exempt).as_millis())
}

#[test]
fn descendants_count_once_living_reaped_or_orphaned() {
    alone(async || {
        let name = format!("burn-{}", std::process::id());
        install_burner(&name);
        set_child_subreaper(Some(getpid())).unwrap();
        let mut meter = CpuMeter::new();
        let _worker = start("~/burn-* 500; for i in 1 2 3 4 5; do ~/burn-* 100; done; (~/burn-* 500; touch ~/done) &");
        let (all, ours, exempt) = used_until_done(|| {
            while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
            // Being exempt as well must not count them twice.
            meter.sample(std::slice::from_ref(&name)).unwrap()
        })
        .await;
        assert!((1400..1900).contains(&ours) && exempt == 0 && all > 1000, "{all} {ours} {exempt}");
    });
}

#[test]
fn a_stranger_is_neither_ours_nor_exempt() {
    alone(async || {
        install_burner("burn");
        stranger("~/burn 600");
        let mut meter = CpuMeter::new();
        let (all, ours, exempt) = used_until_done(|| meter.sample(&["no-such-program".to_owned()]).unwrap()).await;
        assert!(all > 400 && ours < 50 && exempt == 0, "{all} {ours} {exempt}");
        assert!(meter.sample(&[]).unwrap().cores > 0.0);
    });
}

#[test]
fn an_exempt_program_and_its_children_are_exempt() {
    alone(async || {
        install_burner("burn");
        let name = format!("{}-Virtual-Machine", std::process::id());
        sh(&format!("cp /bin/sh ~/{name}"));
        stranger(&format!("~/{name} -c '~/burn 400; ~/burn 400; touch ~/done; sleep 5; true'"));
        let mut meter = CpuMeter::new();
        let (_, ours, exempt) = used_until_done(|| meter.sample(&[name.to_lowercase()]).unwrap()).await;
        assert!((500..1100).contains(&exempt) && ours < 50, "{ours} {exempt}");
    });
}

#[test]
fn a_server_is_ours_without_its_past() {
    alone(async || {
        install_burner("burn");
        let server = stranger("~/burn 700; rm ~/go; touch ~/warm; until [ -e ~/go ]; do sleep 0.1; done; ~/burn 500");
        let mut meter = CpuMeter::new();
        sh("touch ~/go");
        eventually("the server is warm", async || runtime_dir().join("warm").exists()).await;
        let before = meter.sample(&[]).unwrap().ours;
        assert!(meter.sample_with(&[], &[server]).unwrap().ours - before < Duration::from_millis(200));
        let (_, ours, _) = used_until_done(|| meter.sample_with(&[], &[server]).unwrap()).await;
        assert!((450..900).contains(&ours), "{ours}");
    });
}
