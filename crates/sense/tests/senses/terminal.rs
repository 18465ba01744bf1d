//! The fallback, on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::time::Duration;

use nisse_sense::Source;
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};

use crate::rig::{Owner, alone};

#[test]
fn typing_is_activity_and_output_is_not() {
    alone(async || {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY;
        let mut emulator = File::from(openpt(flags).unwrap());
        unlockpt(&emulator).unwrap();
        let mut shell = File::from(ioctl_tiocgptpeer(&emulator, flags).unwrap());

        let mut owner = Owner::idle_after(1);
        let logging = async {
            loop {
                shell.write_all(b".").unwrap();
                emulator.read_exact(&mut [0]).unwrap();
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        };
        tokio::select! {
            () = owner.leaves(Source::Terminal) => {}
            () = logging => {}
        }

        owner.listen.send_modify(|listen| listen.wanted = false);
        owner.returns(Source::Terminal).await;
        owner.listen.send_modify(|listen| listen.wanted = true);
        owner.leaves(Source::Terminal).await;

        emulator.write_all(b"\n").unwrap();
        shell.read_exact(&mut [0]).unwrap();
        owner.returns(Source::Terminal).await;
    });
}
