//! The menu. It keeps one shape in every state, so that an open one is not rebuilt under the pointer, and has one
//! level of submenus, as GNOME shows no more.

use ksni::MenuItem;
use ksni::menu::{CheckmarkItem, StandardItem, SubMenu};
use nisse_talk::ANIMATIONS;
use nisse_talk::remarks::Trial;

use super::action::Action;
use super::item::Item;
use super::state::{Health, State};
use super::vm::{Sight, Task};

type Entry = MenuItem<Item>;

pub fn build(state: State) -> Vec<Entry> {
    let (online, switches) = (state.health != Health::Unreachable, state.switches.unwrap_or_default());
    let ask = |text: &str, action| entry(text, online, move |item| item.actions.start(action));
    let switch = |text: &str, key, on: bool| {
        let activate = Box::new(move |item: &mut Item| item.actions.start(Action::Switch(key, !on)));
        Entry::from(CheckmarkItem { label: label(text), enabled: online, checked: on, activate, ..Default::default() })
    };
    let group = |text: &str, submenu| Entry::from(SubMenu { label: label(text), submenu, ..Default::default() });

    let remarks = vec![
        switch("Make remarks", "remarks.enabled", switches.remarks),
        switch("Let the model word them", "remarks.model_prose", switches.model_prose),
        ask("Thresholds…", Action::Thresholds),
        Entry::Separator,
        ask("Show their state", Action::RemarksState),
        ask("Take a diagnostic sample", Action::Diagnostics),
        Entry::Separator,
        ask("Test a warm remark", Action::Test(Trial::Warm)),
        ask("Test an idle remark", Action::Test(Trial::Idle)),
        ask("Test a status remark", Action::Test(Trial::Status)),
    ];
    let mut animations = ANIMATIONS;
    animations.sort_unstable();
    vec![
        entry(state.journal_line(), false, |_| ()),
        entry(state.health_line(), false, |_| ()),
        entry(state.capture_line().unwrap_or("Capture is off"), false, |_| ()),
        Entry::Separator,
        entry("Chat…", online, |item| super::open_chat(&item.actions.daemon)),
        ask("Say…", Action::Say),
        group("Play", animations.into_iter().map(|name| ask(name, Action::Play(name))).collect()),
        ask("Clear the balloon", Action::Clear),
        ask("Show the queue", Action::Queue),
        group("Remarks", remarks),
        SubMenu {
            label: "Windows 98".into(),
            visible: state.has_vm(),
            submenu: vm(state.machine),
            ..Default::default()
        }
        .into(),
        Entry::Separator,
        if switches.paused { ask("Resume", Action::Resume) } else { ask("Pause", Action::Pause) },
        ask("Open the dashboard", Action::Dashboard),
        entry("Refresh", true, |item| item.actions.refresh()),
        entry("Quit", true, |item| item.actions.start(Action::Quit)),
    ]
}

/// None of these needs the daemon.
fn vm(machine: Sight) -> Vec<Entry> {
    let task = |text: &str, task| entry(text, true, move |item| item.actions.start(Action::Vm(task)));
    vec![
        entry(&machine.line(), false, |_| ()),
        task("Start", Task::Run(&["start"])),
        task("Focus", Task::Run(&["focus"])),
        task("Console", Task::Run(&["console"])),
        match machine.overlay {
            true => task("Hide the overlay", Task::Run(&["overlay", "stop"])),
            false => task("Show the overlay", Task::Run(&["overlay", "start"])),
        },
        Entry::Separator,
        task("Apply settings", Task::Run(&["setup"])),
        task("Make the installer ISO", Task::Iso),
        task("Replace the bridge key…", Task::ReplaceKey),
    ]
}

fn entry(text: &str, enabled: bool, activate: impl Fn(&mut Item) + Send + 'static) -> Entry {
    StandardItem { label: label(text), enabled, activate: Box::new(activate), ..Default::default() }.into()
}

/// A single underscore would mark an access key, and vanish.
fn label(text: &str) -> String {
    text.replace('_', "__")
}
