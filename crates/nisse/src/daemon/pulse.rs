//! What an open dashboard hears each second. None of this exists while no page is open.

use std::sync::Arc;
use std::time::Instant;

use nisse_sense::CpuMeter;
use nisse_web::{Beat, Cpu, Library, Pulse, Refusal};
use nisse_work::LoadWindow;

use super::shared::Shared;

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

pub fn start(shared: Arc<Shared>) -> Result<Pulse, Refusal> {
    let (store, mut gauge, mut seen) = (shared.home.store()?, Gauge::default(), None);
    Ok(Box::new(move || {
        let now = Some((store.revision()?, shared.settings.borrow().clone()));
        let changed = std::mem::replace(&mut seen, now) != seen;
        let cpu = gauge.sample(&[], &shared.serving()).ok().flatten();
        let stage = shared.bridge.listen().borrow().stage;
        Ok(Beat { status: shared.status()?, cpu, stage, changed })
    }))
}
