//! The virtual machine's state for the remarks, which must not wait for VirtualBox.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use nisse_sense::virtualbox::{Machine, PATIENCE, State};
use nisse_talk::remarks::Vm;

use crate::threads::lock;

/// VirtualBox is asked so often, and its answer stands for so long. By the wall clock, which counts a suspend.
const ASK_SECONDS: i64 = 120;
const TRUST_SECONDS: i64 = 300;
/// How long an owner who has asked is kept waiting.
const BRIEFLY: Duration = Duration::from_secs(5);

/// The last that was heard of the machine.
#[derive(Clone, Default)]
pub struct VmState(Arc<Mutex<Heard>>);

#[derive(Default)]
struct Heard {
    name: String,
    asked_at: Option<Timestamp>,
    answer: Option<(Vm, Timestamp)>,
}

fn within(seconds: i64, then: Timestamp) -> bool {
    (0..seconds).contains(&Timestamp::now().duration_since(then).as_secs())
}

impl VmState {
    /// Returns at once. If the answer is growing old, a thread asks again, for a later sample.
    pub fn last(&self, name: &str) -> Option<Vm> {
        let mut heard = lock(&self.0);
        if heard.name != name {
            *heard = Heard { name: name.to_owned(), ..Heard::default() };
        }
        if !name.is_empty() && !heard.asked_at.is_some_and(|at| within(ASK_SECONDS, at)) {
            heard.asked_at = Some(Timestamp::now());
            let (state, name) = (self.clone(), name.to_owned());
            let _ = std::thread::Builder::new().name("vm".into()).spawn(move || state.ask(&name, PATIENCE));
        }
        heard.answer.filter(|(_, at)| within(TRUST_SECONDS, *at)).map(|(vm, _)| vm)
    }

    /// Asks now.
    pub fn fresh(&self, name: &str) -> Option<Vm> {
        if name.is_empty() { None } else { self.ask(name, BRIEFLY) }
    }

    fn ask(&self, name: &str, limit: Duration) -> Option<Vm> {
        let vm = Machine::read(name, limit).ok().and_then(|machine| match machine.state {
            State::Running => Some(Vm::Running),
            State::Paused => Some(Vm::Paused),
            State::Off | State::Saved | State::Stuck => Some(Vm::Stopped),
            State::Busy => None,
        });
        let mut heard = lock(&self.0);
        if heard.name == name {
            heard.answer = vm.map(|vm| (vm, Timestamp::now()));
        }
        vm
    }
}
