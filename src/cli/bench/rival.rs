//! Who takes part. Our engines run as programs too, so that all pay for their start.

use anyhow::{Result, bail, ensure};
use queens::{Device, Engine, Error, Job, Kernel, Problem, Solver};
use serde::{Deserialize, Serialize};

use super::args::BenchArgs;
use super::process::Launch;
use crate::cli::options::cores;

const OUR_NAME: &str = "queens ";

/// A smaller empty board has no unit that the shaders can count.
const MIN_GPU_BOARD_SIZE: u32 = 12;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Rival {
    pub name: String,
    /// With `{n}` for the size, unless that goes to standard input.
    command: String,
    pub outside: bool,
    pub up_to: Option<u32>,
    /// The value of `--device`, unless it runs on the CPU alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
}

impl Rival {
    pub fn launch(&self, n: u32) -> Launch {
        let line = if self.outside {
            &self.command
        } else {
            self.command.trim_start_matches(OUR_NAME)
        };
        let input = if line.contains("{n}") {
            String::new()
        } else {
            format!("{n}\n")
        };
        Launch {
            line: line.replace("{n}", &n.to_string()),
            in_shell: self.outside,
            input,
        }
    }

    pub fn accepts_size(&self, n: u32) -> bool {
        self.up_to.is_none_or(|max| n <= max) && (self.device.is_none() || n >= MIN_GPU_BOARD_SIZE)
    }

    /// For one of ours, its name without the number of threads, and that number.
    pub fn series(&self) -> Option<(&str, u32)> {
        let (series, threads) = self.name.rsplit_once(" -j ").filter(|_| !self.outside)?;
        Some((series, threads.parse().ok()?))
    }

    /// Its name without the kernel and the threads, which differ between machines.
    pub fn family(&self) -> &str {
        if self.outside {
            &self.name
        } else {
            self.name.split(' ').nth(1).unwrap_or(&self.name)
        }
    }

    fn ours(
        args: &BenchArgs,
        engine: Engine,
        kernel: Kernel,
        device: &Device,
        threads: u32,
    ) -> Self {
        let threads = if engine.uses_threads() { threads } else { 1 };
        let mut name = format!("{OUR_NAME}{engine}");
        let mut command = format!(
            "{OUR_NAME}{} {{n}} --engine {engine} -j {threads} -q",
            args.job
        );
        let device = device.is_explicit_gpu().then(|| device.to_string());
        if let Some(device) = &device {
            name += &format!(" {device}");
            command += &format!(" --device {device}");
        } else if engine.uses_kernel() {
            name += &format!(" {kernel}");
            command += &format!(" --kernel {kernel}");
        }
        command += if args.job == Job::Count {
            " --no-checkpoint"
        } else {
            " -f line"
        };
        let up_to = args.largest_size_for(engine.name());
        Self {
            name: format!("{name} -j {threads}"),
            command,
            outside: false,
            device,
            up_to,
        }
    }
}

fn can_use_gpu(engine: Engine) -> bool {
    matches!(engine, Engine::Auto | Engine::Split)
}

/// Returns the devices to time. Fails if a GPU is missing, or would have nothing to do.
fn list_devices(args: &BenchArgs) -> Result<Vec<Device>> {
    for device in args.devices.iter().filter(|&device| *device != Device::Cpu) {
        ensure!(
            device.is_explicit_gpu(),
            "--devices takes cpu, gpu or gpu:I, and not {device}"
        );
        ensure!(
            args.job == Job::Count && args.engines().iter().copied().any(can_use_gpu),
            "a GPU runs only the job count, with the split engine"
        );
        ensure!(
            args.sizes()?.last() >= Some(&MIN_GPU_BOARD_SIZE),
            "a GPU is timed from N = {MIN_GPU_BOARD_SIZE}, and --sizes has no such N"
        );
        Solver::new()
            .device(device.clone())
            .count_job(&Problem::new(1), None)?;
    }
    Ok(if args.devices.is_empty() {
        vec![Device::Cpu]
    } else {
        args.devices.clone()
    })
}

pub fn all(args: &BenchArgs) -> Result<Vec<Rival>> {
    let threads = if args.threads.is_empty() {
        &[cores()][..]
    } else {
        &args.threads
    };
    let kernels = if args.kernels.is_empty() {
        &[Kernel::best()][..]
    } else {
        &args.kernels
    };
    if let Some(&lacking) = kernels
        .iter()
        .find(|&&kernel| Kernel::available().all(|other| other != kernel))
    {
        return Err(Error::KernelUnavailable(lacking).into());
    }

    let devices = list_devices(args)?;
    let mut rivals = Vec::new();
    for &engine in args.engines() {
        ensure!(
            engine.can(args.job),
            "the {engine} engine can't do the job {}",
            args.job
        );
        for device in devices
            .iter()
            .filter(|device| !device.is_explicit_gpu() || can_use_gpu(engine))
        {
            for (&kernel, &threads) in kernels
                .iter()
                .flat_map(|kernel| threads.iter().map(move |count| (kernel, count)))
            {
                let rival = Rival::ours(args, engine, kernel, device, threads);
                if !rivals.contains(&rival) {
                    rivals.push(rival);
                }
            }
        }
    }
    for (name, command) in args.against.iter().cloned() {
        ensure!(
            rivals.iter().all(|rival| rival.name != name),
            "two rivals are named {name:?}"
        );
        rivals.push(Rival {
            up_to: args.largest_size_for(&name),
            name,
            command,
            outside: true,
            device: None,
        });
    }
    if let Some((name, _)) = args
        .up_to
        .iter()
        .find(|(name, _)| rivals.iter().all(|rival| rival.family() != name))
    {
        bail!("--up-to names {name:?}, which is no engine or program in this run");
    }
    for (index, (name, _)) in args.answer.iter().enumerate() {
        ensure!(
            args.against.iter().any(|(rival, _)| rival == name),
            "--answer names {name:?}, which is no outside program in this run"
        );
        ensure!(
            args.answer[..index]
                .iter()
                .all(|(earlier, _)| earlier != name),
            "--answer names {name:?} twice"
        );
    }
    Ok(rivals)
}
