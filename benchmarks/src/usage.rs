//! Each process's CPU time and resident memory, sampled while work goes on.

use std::{
    collections::{BTreeMap, HashMap},
    iter::successors,
    time::{Duration, SystemTime},
};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use crate::site::Site;

pub const MAIN: &str = "vitae";
pub const RENDERERS: &str = "renderers";
const PERIOD: Duration = Duration::from_millis(500);

pub type ByProcess = BTreeMap<String, f64>;

pub struct Sample {
    pub unix_seconds: f64,
    /// So far.
    cpu_ms: ByProcess,
    pub megabytes: ByProcess,
}

pub struct Usage(pub Vec<Sample>);

impl Usage {
    pub async fn during<T>(site: &Site, work: impl Future<Output = T>) -> (T, Self) {
        let mut meter = Meter::new(site);
        let (mut samples, mut work) = (vec![meter.sample()], std::pin::pin!(work));
        loop {
            let done = tokio::time::timeout(PERIOD, &mut work).await;
            samples.push(meter.sample());
            if let Ok(done) = done {
                return (done, Self(samples));
            }
        }
    }

    pub fn since(mut self, unix_seconds: f64) -> Self {
        let before = self.0.partition_point(|sample| sample.unix_seconds <= unix_seconds);
        self.0.drain(..before.saturating_sub(1));
        self
    }

    /// Those that took any, the costliest first.
    pub fn cpu_ms_each(&self, operations: f64) -> Vec<(String, f64)> {
        let (Some(first), Some(last)) = (self.0.first(), self.0.last()) else { return Vec::new() };
        let spent = last.cpu_ms.iter().map(|(name, ms)| {
            (name.clone(), (ms - first.cpu_ms.get(name).unwrap_or(&0.0)) / operations)
        });
        let mut spent: Vec<_> = spent.filter(|&(_, ms)| ms > 0.0).collect();
        spent.sort_by(|one, other| other.1.total_cmp(&one.1));
        spent
    }

    pub fn peak_megabytes(&self, name: &str) -> f64 {
        self.0.iter().filter_map(|sample| sample.megabytes.get(name).copied()).fold(0.0, f64::max)
    }
}

struct Meter {
    system: System,
    roots: HashMap<Pid, String>,
    /// Kept after a process has ended, so that its time still counts.
    cpu_ms: HashMap<Pid, (String, f64)>,
}

impl Meter {
    fn new(site: &Site) -> Self {
        let roots = site.run.processes.iter().map(|it| (it.pid, it.name.clone()));
        let roots = roots.chain([(std::process::id(), "load generator".to_owned())]);
        let roots = roots.map(|(pid, name)| (Pid::from_u32(pid), name)).collect();
        let system = System::new().expect("Linux and macOS list their processes");
        Self { system, roots, cpu_ms: HashMap::new() }
    }

    fn sample(&mut self) -> Sample {
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        let wanted = wanted.with_cmd(UpdateKind::Always);
        self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let (mut cpu_ms, mut megabytes) = (ByProcess::new(), ByProcess::new());
        for (&pid, process) in self.system.processes() {
            let Some(name) = self.name_of(process) else { continue };
            *megabytes.entry(name.clone()).or_default() += process.memory() as f64 / 1e6;
            // A process that is ending has lost its title.
            self.cpu_ms.entry(pid).or_insert((name, 0.0)).1 = process.accumulated_cpu_time() as f64;
        }
        for (name, ms) in self.cpu_ms.values() {
            *cpu_ms.entry(name.clone()).or_default() += ms;
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Sample { unix_seconds: now.as_secs_f64(), cpu_ms, megabytes }
    }

    /// That of its nearest ancestor in `run.json`. Renderers and the sandbox's database count apart.
    fn name_of(&self, process: &Process) -> Option<String> {
        let mut line = successors(Some(process), |it| self.system.process(it.parent()?));
        let root = line.find_map(|it| self.roots.get(&it.pid()))?;
        let says = |word| process.cmd().iter().any(|part| part.to_string_lossy().contains(word));
        Some(match root.as_str() {
            "postgres" if says("vitae_sandbox") => "postgres, for the sandbox".to_owned(),
            _ if process.cmd().last().is_some_and(|it| it == "renderer") => RENDERERS.to_owned(),
            name => name.to_owned(),
        })
    }
}
