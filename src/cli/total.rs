//! A finished count as text, for `count` and `merge`.

use clap::Args;
use queens::{Audited, Count, Device, Engine, Error, Format, Problem, Solver};
use serde::Serialize;

use super::devices;
use super::options::{WorkArgs, one_of};

#[derive(Args)]
pub struct TotalArgs {
    /// Count boards up to rotation and reflection
    #[arg(long)]
    pub unique: bool,
    /// The digits on a line, or an object that also says how they were found [default: line]
    #[arg(short, long, value_parser = one_of(&[Format::Line, Format::Json]), ignore_case = true)]
    pub format: Option<Format>,
    /// Where to count: auto, cpu, gpu (all hardware GPUs) or gpu:I[,J...] [default: auto, which adds one GPU to a
    /// long count unless --threads or --kernel is given]
    #[arg(long, value_name = "DEVICE")]
    pub device: Option<Device>,
    #[command(flatten)]
    pub work: WorkArgs,
}

#[derive(Serialize)]
struct Total {
    n: u32,
    solutions: String,
    unique: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    half_turn: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quarter_turn: Option<String>,
    engine: Engine,
    /// After a merge, all that the shards used, separated by commas.
    kernel: String,
    threads: usize,
    devices: &'static [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    recounted_units: Option<u64>,
    seconds: f64,
}

impl TotalArgs {
    pub fn admit(&self, problem: &Problem) -> Result<(), Error> {
        if self.unique && !problem.is_empty() {
            Err(Error::UniqueNeedsEmptyBoard)
        } else {
            Ok(())
        }
    }

    /// `--threads` and `--kernel` describe the CPU, so with either, `auto` means the CPU alone.
    pub fn apply_device(&self, solver: Solver) -> Solver {
        let is_cpu_configured = self.work.threads.is_some() || self.work.kernel.is_some();
        let device = match self.device.clone().unwrap_or(Device::Auto) {
            Device::Auto if is_cpu_configured => Device::Cpu,
            device => device,
        };
        solver
            .device(device)
            .on_device_fault(devices::create_fault_reporter())
    }

    pub fn is_json(&self) -> bool {
        self.format == Some(Format::Json)
    }

    pub fn written(&self, problem: &Problem, count: &Count) -> String {
        self.format_with_kernels(problem, count, &[count.kernel.name()])
    }

    pub fn format_with_kernels(
        &self,
        problem: &Problem,
        count: &Count,
        kernels: &[&str],
    ) -> String {
        let solutions = count
            .unique
            .filter(|_| self.unique)
            .unwrap_or(count.boards)
            .to_string();
        if !self.is_json() {
            return solutions + "\n";
        }
        let &Count {
            engine,
            threads,
            half_turn,
            quarter_turn,
            ..
        } = count;
        let [half_turn, quarter_turn] =
            [half_turn, quarter_turn].map(|boards| boards.map(|boards| boards.to_string()));
        let n = problem.side();
        let unique = self.unique;
        let seconds = count.elapsed.as_micros() as f64 / 1e6;
        let total = Total {
            n,
            solutions,
            unique,
            half_turn,
            quarter_turn,
            engine,
            kernel: kernels.join(","),
            threads,
            devices: count.devices,
            recounted_units: Some(count.recounted_unit_count).filter(|&unit_count| unit_count > 0),
            seconds,
        };
        serde_json::to_string(&total).expect("numbers and strings always encode") + "\n"
    }
}

pub fn audit_note(audited: Audited) -> String {
    let Audited {
        pieces,
        kernel,
        devices,
        ..
    } = audited;
    if pieces == 0 {
        return "note: no piece was short enough for this count to audit itself; merge --audit can"
            .to_owned();
    }
    let means = if devices == [Device::Cpu.to_string()] {
        let method = if audited.other_method {
            " by the other method"
        } else {
            ""
        };
        let caveat = if audited.other_kernel {
            ""
        } else {
            ", which also counted them"
        };
        format!("{method} on the {kernel} kernel{caveat}")
    } else {
        format!(" on {}", devices.join(" and "))
    };
    format!("audit passed: {pieces} pieces agree when recomputed{means}")
}
