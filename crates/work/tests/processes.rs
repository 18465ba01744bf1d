//! Crews and pools, with real child processes.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use nisse_work::{Crew, Failure, Interrupted, Pool, Priority};

const LONG: Duration = Duration::from_secs(60);

fn shell(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    command
}

/// The state letter in /proc, or `Z` for a process that is gone.
fn state(pid: u32) -> char {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    stat.rsplit_once(") ").and_then(|(_, rest)| rest.chars().next()).unwrap_or('Z')
}

fn await_state(pids: &[u32], expected: char) {
    let deadline = Instant::now() + LONG;
    while pids.iter().any(|pid| state(*pid) != expected) {
        assert!(Instant::now() < deadline, "{pids:?} never reached state {expected}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A pool whose one worker has started a grandchild, and the ids of both.
fn family(crew: &Crew) -> (Pool, [u32; 2]) {
    let script = "trap '' HUP; sleep 600 & while read job; do echo \"[$$, $!]\"; done; wait";
    let mut pool = Pool::new(crew.clone(), 1, LONG, || shell(script));
    pool.submit(0, &"who").unwrap();
    let pids = pool.next_answer().unwrap().unwrap().1.unwrap();
    (pool, pids)
}

/// Runs another test of this file in a process of its own, with `AS_CHILD` set.
fn as_child(test: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", test, "--nocapture"]).env("AS_CHILD", "1");
    command
}

#[test]
fn freezing_thawing_and_dropping_reach_grandchildren() {
    let crew = Crew::new(Priority::Normal);
    let (pool, pids) = family(&crew);
    crew.freeze();
    await_state(&pids, 'T');
    crew.thaw();
    await_state(&pids, 'S');
    crew.freeze();
    drop(pool);
    assert!(pids.iter().all(|pid| !std::fs::exists(format!("/proc/{pid}")).unwrap()), "both are reaped");
}

#[test]
fn frozen_children_do_not_outlive_a_killed_parent() {
    if std::env::var_os("AS_CHILD").is_some() {
        let crew = Crew::new(Priority::Normal);
        // Started from a thread that ends, which is what defeats PDEATHSIG.
        let (_pool, [child, grandchild]) = std::thread::scope(|scope| scope.spawn(|| family(&crew)).join().unwrap());
        crew.freeze();
        println!("\npids {child} {grandchild}");
        std::thread::sleep(LONG);
        return;
    }
    let mut parent = as_child("frozen_children_do_not_outlive_a_killed_parent").stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(parent.stdout.take().unwrap())
        .lines()
        .map_while(Result::ok)
        .find(|line| line.starts_with("pids"));
    let pids: Vec<u32> = line.unwrap().split(' ').filter_map(|pid| pid.parse().ok()).collect();
    assert_eq!(pids.len(), 2);
    await_state(&pids, 'T');
    parent.kill().unwrap();
    parent.wait().unwrap();
    await_state(&pids, 'Z');
}

#[test]
fn a_background_child_has_idle_priority_and_starts_frozen_in_a_frozen_crew() {
    let crew = Crew::new(Priority::Background);
    crew.freeze();
    let child = crew.spawn(shell("exec sleep 600"), nisse_work::OnYield::Freeze).unwrap();
    await_state(&[child.id()], 'T');
    let says = |program: &str| {
        String::from_utf8(Command::new(program).args(["-p", &child.id().to_string()]).output().unwrap().stdout).unwrap()
    };
    assert!(says("chrt").contains("SCHED_IDLE"));
    assert_eq!(says("ionice").trim(), "idle");
}

#[test]
fn a_crash_a_hang_or_nonsense_costs_one_job() {
    let script = r#"while read job; do case $job in 1) kill -SEGV $$;; 2) sleep 600;; 3) echo '{';; 4) yes | tr -d '\n';; *) echo $job;; esac; done"#;
    let mut pool = Pool::new(Crew::new(Priority::Normal), 1, Duration::from_secs(3), || shell(script));
    let answers = [1, 2, 3, 4, 5].map(|job| {
        pool.submit(job, &job).unwrap();
        assert!(!pool.has_room());
        pool.next_answer::<u32>().unwrap().unwrap().1
    });
    use Failure::{Crashed, TimedOut};
    assert!(
        matches!(answers, [Err(Crashed(_)), Err(TimedOut(_)), Err(Crashed(_)), Err(Crashed(_)), Ok(5)]),
        "{answers:?}"
    );
}

#[test]
fn the_jobs_that_wait_behind_one_that_crashes_are_still_done() {
    let script = "while read job; do case $job in 2|5) kill -SEGV $$;; *) echo $job;; esac; done";
    let mut pool = Pool::new(Crew::new(Priority::Normal), 1, LONG, || shell(script));
    (1..=6).for_each(|job| assert!(pool.submit_quick(job, &job).unwrap()));
    let answers = std::iter::from_fn(|| pool.next_answer::<usize>().unwrap());
    let answers: Vec<_> = answers.map(|(ticket, answer)| (ticket, answer.ok())).collect();
    assert_eq!(answers, [(1, Some(1)), (2, None), (3, Some(3)), (4, Some(4)), (5, None), (6, Some(6))]);
}

#[test]
fn the_clock_stands_while_frozen_and_the_job_then_finishes() {
    let crew = Crew::new(Priority::Normal);
    let mut pool = Pool::new(crew.clone(), 1, LONG, || shell("read job; echo $job"));
    crew.freeze();
    let before = crew.clock();
    pool.submit(7, &42).unwrap();
    std::thread::sleep(Duration::from_millis(50));
    assert_eq!(crew.clock(), before);
    crew.thaw();
    assert!(matches!(pool.next_answer(), Ok(Some((7, Ok(42))))));
    assert!(crew.clock() > before);
}

#[test]
fn a_long_freeze_ends_the_workers_and_is_no_failure() {
    let crew = Crew::with_patience(Priority::Normal, Duration::from_millis(100));
    let (mut pool, pids) = family(&crew);
    crew.freeze();
    pool.submit(1, &"who").unwrap();
    assert_eq!(pool.next_answer::<[u32; 2]>().err(), Some(Interrupted));
    assert_eq!(pids.map(state), ['Z', 'Z']);
}

#[test]
fn a_confined_process_can_read_but_not_write_listen_or_hoard() {
    if let Some(folder) = std::env::var_os("FOLDER") {
        let file = std::path::Path::new(&folder).join("file");
        nisse_work::confine().unwrap();
        assert_eq!(std::fs::read(&file).unwrap(), b"mine");
        assert!(std::fs::write(&file, "theirs").is_err() && std::fs::remove_file(&file).is_err());
        assert!(
            std::net::TcpListener::bind("127.0.0.1:0").is_err() && std::net::UdpSocket::bind("127.0.0.1:0").is_err()
        );
        assert!(Vec::<u8>::new().try_reserve(nisse_work::MEMORY_LIMIT as usize + 1).is_err());
        assert!(shell("true").stdout(Stdio::null()).status().unwrap().success());
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("file"), "mine").unwrap();
    let test = "a_confined_process_can_read_but_not_write_listen_or_hoard";
    let output = as_child(test).env("FOLDER", folder.path()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}
