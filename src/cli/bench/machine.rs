//! What the machine is, and whether it is busy with something else.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::cli::options::cores;

pub fn cpu_name() -> String {
    let name = match std::env::consts::OS {
        "windows" => std::env::var("PROCESSOR_IDENTIFIER").ok(),
        "macos" => sysctl("machdep.cpu.brand_string"),
        _ => cpu_fact("model name"),
    };
    name.map_or(format!("an {} CPU", std::env::consts::ARCH), |name| {
        name.trim().to_owned()
    })
}

/// Its family and model, as a virtual machine may give all generations one name. Other systems' names have them.
pub fn cpu_model() -> Option<String> {
    let x86 = || {
        Some(format!(
            "family {}, model {}",
            cpu_fact("cpu family")?,
            cpu_fact("model")?
        ))
    };
    let arm = || {
        Some(format!(
            "maker {}, part {}",
            cpu_fact("CPU implementer")?,
            cpu_fact("CPU part")?
        ))
    };
    x86().or_else(arm)
}

fn cpu_fact(name: &str) -> Option<String> {
    let facts = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let (_, value) = facts
        .lines()
        .filter_map(|line| line.split_once(':'))
        .find(|(key, _)| key.trim() == name)?;
    Some(value.trim().to_owned())
}

fn sysctl(name: &str) -> Option<String> {
    String::from_utf8(
        Command::new("sysctl")
            .args(["-n", name])
            .output()
            .ok()?
            .stdout,
    )
    .ok()
}

/// The share of the cores' time that goes to others. A thread on each reads the clock in a loop, and
/// a long gap between two readings is time for which it was kept waiting.
pub fn share_taken() -> f64 {
    const PROBE: Duration = Duration::from_millis(120);
    const GAP: Duration = Duration::from_micros(200);
    let probe = || {
        let start = Instant::now();
        let mut last = Duration::ZERO;
        let mut lost = Duration::ZERO;
        while last < PROBE {
            let now = start.elapsed();
            lost += Some(now - last)
                .filter(|&gap| gap > GAP)
                .unwrap_or_default();
            last = now;
        }
        lost.div_duration_f64(last)
    };
    std::thread::scope(|scope| {
        let probes: Vec<_> = (0..cores()).map(|_| scope.spawn(probe)).collect();
        probes
            .into_iter()
            .filter_map(|probe| probe.join().ok())
            .sum::<f64>()
            / f64::from(cores())
    })
}
