//! X11: an alarm on the SYNC extension's `IDLETIME` counter, the milliseconds since the last input.

use std::borrow::Cow;
use std::convert::Infallible;

use x11rb_protocol::protocol::sync::{self, ALARMSTATE, TESTTYPE, VALUETYPE};

use crate::Error;
use crate::session::Session;
use crate::x11::Display;

const NO_COUNTER: Error = Error::Unsupported("the X server does not count idle time");

pub(super) struct X11 {
    display: Display,
    opcode: u8,
    alarm_event: u8,
    counter: sync::Counter,
}

impl X11 {
    pub async fn connect(session: &Session) -> Result<Self, Error> {
        let mut display = Display::connect(session).await?;
        let extension = display.extension(sync::X11_EXTENSION_NAME).await?.ok_or(NO_COUNTER)?;
        let opcode = extension.major_opcode;
        display.ask(opcode, sync::InitializeRequest { desired_major_version: 3, desired_minor_version: 1 }).await?;
        let counters = display.ask(opcode, sync::ListSystemCountersRequest).await?.counters;
        let counter = counters.iter().find(|counter| counter.name == b"IDLETIME").ok_or(NO_COUNTER)?.counter;
        Ok(Self { display, opcode, alarm_event: extension.first_event.wrapping_add(sync::ALARM_NOTIFY_EVENT), counter })
    }

    pub async fn idle_ms(&mut self) -> Result<u64, Error> {
        let value =
            self.display.ask(self.opcode, sync::QueryCounterRequest { counter: self.counter }).await?.counter_value;
        Ok((u64::try_from(value.hi).map_err(Error::protocol)? << 32) | u64::from(value.lo))
    }

    pub async fn follow(mut self, threshold_ms: u32, report: impl Fn(bool)) -> Result<Infallible, Error> {
        loop {
            self.until(TESTTYPE::POSITIVE_COMPARISON, threshold_ms).await?;
            report(true);
            self.until(TESTTYPE::NEGATIVE_COMPARISON, threshold_ms - 1).await?;
            report(false);
        }
    }

    /// Unlike a transition, a comparison fires at once if it already holds. That covers an owner who left before we
    /// connected, and one who returns between two alarms.
    async fn until(&mut self, test: TESTTYPE, ms: u32) -> Result<(), Error> {
        let alarm = self.display.resource_id;
        let settings = sync::CreateAlarmAux::new()
            .counter(self.counter)
            .value_type(VALUETYPE::ABSOLUTE)
            .value(sync::Int64 { hi: 0, lo: ms })
            .test_type(test)
            .delta(sync::Int64 { hi: 0, lo: 0 })
            .events(1);
        self.display
            .send(self.opcode, sync::CreateAlarmRequest { id: alarm, value_list: Cow::Owned(settings) })
            .await?;
        // The previous alarm's destruction is announced too.
        while self.display.event::<sync::AlarmNotifyEvent>(self.alarm_event).await?.state == ALARMSTATE::DESTROYED {}
        self.display.send(self.opcode, sync::DestroyAlarmRequest { alarm }).await
    }
}
