//! What an open dashboard hears each second. None of this exists while no page is open.

use std::sync::Arc;
use std::time::Instant;

use nisse_sense::CpuMeter;
use nisse_settings::Settings;
use nisse_store::Store;
use nisse_talk::Stage;
use nisse_work::LoadWindow;
use schemars::JsonSchema;
use serde::Serialize;

use crate::operations::GetStatus;
use crate::{Cpu, Error, Service, Status};

/// What a listener hears each second.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Beat {
    /// How nisse is doing.
    pub status: Status,
    /// The load since the last beat.
    pub cpu: Option<Cpu>,
    /// How far a pending answer has come.
    pub stage: Option<Stage>,
    /// The database or the settings may have changed since then.
    pub changed: bool,
}

/// Measures the load, from one sample to the next.
#[derive(Default)]
pub struct Gauge {
    meter: CpuMeter,
    window: LoadWindow,
}

impl Gauge {
    /// The load, once the samples span long enough. `serving` are processes that count as ours.
    pub fn sample(&mut self, exempt: &[String], serving: &[u32]) -> std::io::Result<Option<Cpu>> {
        let (now, times) = (Instant::now(), self.meter.sample_with(exempt, serving)?);
        let rounded = |cores: f64| (cores * 100.0).round() / 100.0;
        Ok(self.window.add(now, times.all, times.ours, times.exempt).map(|load| Cpu {
            ours: rounded(load.ours),
            others: rounded(load.others),
            cores: times.cores,
            basis: self.meter.basis().to_owned(),
        }))
    }
}

/// What one listener's beats are measured against.
pub struct Pulse {
    service: Arc<Service>,
    store: Store,
    gauge: Gauge,
    /// The database's revision and the settings at the last beat.
    seen: Option<(i64, Arc<Settings>)>,
}

impl Pulse {
    /// For a new listener.
    pub fn new(service: Arc<Service>) -> Result<Self, Error> {
        Ok(Self { store: service.store()?, service, gauge: Gauge::default(), seen: None })
    }

    /// The next beat. It may block.
    pub fn beat(&mut self) -> Result<Beat, Error> {
        let daemon = self.service.running_daemon()?;
        let now = Some((self.store.revision()?, daemon.settings.borrow().clone()));
        let changed = self.seen != now;
        self.seen = now;
        let cpu = self.gauge.sample(&[], &daemon.serving()).ok().flatten();
        let stage = daemon.bridge.listen().borrow().stage;
        Ok(Beat { status: self.service.run(GetStatus {})?, cpu, stage, changed })
    }
}
