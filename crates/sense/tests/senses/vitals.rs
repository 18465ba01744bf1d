//! The busiest processes and the disk, against the real ones.

use std::path::Path;
use std::time::{Duration, Instant};

use nisse_sense::{busiest_processes, disk_space};

use crate::rig::{alone, eventually, sh, start};

#[test]
fn a_busy_process_is_described_without_its_command_line() {
    alone(async || {
        sh("cp /bin/sh ~/churn");
        let started = Instant::now();
        let (busy, still) = (start("exec ~/churn -c 'while :; do :; done' hunter2"), start("exec sleep 600"));
        let mut all = Vec::new();
        eventually("it is seen to work", async || {
            all = busiest_processes(Duration::from_millis(200), usize::MAX).unwrap();
            let cores = |name, pid| all.iter().find(|it| it.name == name && it.pid == pid).map(|it| it.cores);
            cores("churn", busy.0.id()) > Some(0.0) && cores("sleep", still.0.id()) == Some(0.0)
        })
        .await;
        assert!(all.is_sorted_by(|a, b| a.cores >= b.cores) && !format!("{all:?}").contains("hunter2"));

        let find = |pid| all.iter().find(|it| it.pid == pid).unwrap();
        let (churn, us) = (find(busy.0.id()), find(std::process::id()));
        assert_eq!((churn.parent_pid, &churn.parent_name), (us.pid, &us.name));
        assert!(churn.ours && us.ours && !find(1).ours);
        assert!((100_000..50_000_000).contains(&churn.memory_bytes), "{churn:?}");
        assert!(churn.age >= Duration::from_millis(200) && churn.age < started.elapsed() + Duration::from_secs(1));
        assert_eq!(busiest_processes(Duration::ZERO, 2).unwrap().len(), 2);
    });
}

#[test]
fn disk_space_is_what_df_says() {
    alone(async || {
        // Other programs are writing too.
        let close = |ours: u64, theirs: u64| ours.abs_diff(theirs) < 1 << 20;
        eventually("df agrees", async || {
            let df = sh("df -B1 --output=avail,used / | tail -n 1");
            let df: Vec<u64> = df.split_whitespace().map(|bytes| bytes.parse().unwrap()).collect();
            let disk = disk_space(Path::new("/")).unwrap();
            close(disk.free_bytes, df[0]) && close(disk.total_bytes, df[0] + df[1])
        })
        .await;
        assert!(disk_space(Path::new("/no/such/folder")).is_err());
    });
}
