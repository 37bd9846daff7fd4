//! Ctrl-C, Ctrl-\, SIGTERM, SIGHUP, and the closing of a Windows console. They cancel the job, which has a short while to end by itself. The
//! process then ends by the same signal, so that a shell loop round it stops too.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::time::Duration;

use queens::Watch;

/// Enough for a search to notice. A job that is stuck in a read or a write never will.
const GRACE: Duration = Duration::from_millis(600);
const GRACE_TO_SAVE: Duration = Duration::from_secs(20);

#[derive(Clone, Default)]
pub struct Signals {
    pub watch: Watch,
    /// The signal that came, or 0.
    signal: Arc<AtomicI32>,
    has_work_to_save: Arc<AtomicBool>,
}

impl Signals {
    /// If they can't be caught, signals keep their usual effect.
    pub fn start() -> Self {
        let signals = Self::default();
        let catcher = signals.clone();
        system::catch(move |signal| catcher.on_signal(signal));
        signals
    }

    /// Runs work that has something to save, and so gets longer after a signal.
    pub fn with_time_to_save<T>(&self, work: impl FnOnce() -> T) -> T {
        self.has_work_to_save.store(true, SeqCst);
        let result = work();
        self.has_work_to_save.store(false, SeqCst);
        result
    }

    pub fn end_if_one_came(&self) {
        if let signal @ 1.. = self.signal.load(SeqCst) {
            system::end_by(signal);
            std::process::exit(128 + signal);
        }
    }

    fn on_signal(&self, signal: i32) {
        let grace = if self.has_work_to_save.load(SeqCst) {
            GRACE_TO_SAVE
        } else {
            GRACE
        };
        self.signal.store(signal, SeqCst);
        self.watch.cancel();
        std::thread::sleep(grace);
        self.end_if_one_came();
    }
}

#[cfg(unix)]
mod system {
    use std::process::{Command, Stdio};
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;

    use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::{Handle, Signals};

    const TERMINATION_SIGNALS: [i32; 4] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];

    /// Prints the arguments that are not ignored: a shell can't trap a signal that it inherits as ignored.
    const PROBE_SCRIPT: &str =
        r#"for signal; do trap "echo $signal" $signal; kill -$signal $$; done"#;

    pub fn catch(handle: impl Fn(i32) + Send + 'static) {
        // With a handler, a write past the file size limit fails like any other, and does not kill the process. And a
        // child can be waited for, which it can't if SIGCHLD is inherited as ignored.
        for signal in [SIGXFSZ, SIGCHLD] {
            let _ = signal_hook::flag::register(signal, Arc::new(AtomicBool::new(false)));
        }
        let Ok(mut signals) = Signals::new::<_, i32>([]) else {
            return;
        };
        let catcher = signals.handle();
        let ignored_mask = read_ignored_mask();
        let listen = move || {
            // The probe takes some milliseconds, which the job need not wait for.
            if ignored_mask.is_none() {
                add_signals(&signals.handle(), probe_catchable_signals(PROBE_SCRIPT));
            }
            signals.forever().for_each(handle);
        };
        if std::thread::Builder::new().spawn(listen).is_ok()
            && let Some(mask) = ignored_mask
        {
            add_signals(
                &catcher,
                TERMINATION_SIGNALS
                    .into_iter()
                    .filter(|signal| mask >> (signal - 1) & 1 == 0),
            );
        }
    }

    fn add_signals(catcher: &Handle, signals: impl IntoIterator<Item = i32>) {
        signals
            .into_iter()
            .for_each(|signal| _ = catcher.add_signal(signal));
    }

    /// A bit for each signal that the parent told us to ignore. Only Linux says so without `unsafe`.
    fn read_ignored_mask() -> Option<u64> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let mask = status
            .lines()
            .find_map(|line| line.strip_prefix("SigIgn:"))?;
        u64::from_str_radix(mask.trim(), 16).ok()
    }

    /// Returns the termination signals that are not inherited as ignored, or all of them if there is no shell.
    fn probe_catchable_signals(script: &str) -> Vec<i32> {
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", script, "sh"])
            .args(TERMINATION_SIGNALS.map(|signal| signal.to_string()));
        match shell.stdin(Stdio::null()).output() {
            Ok(output) => String::from_utf8_lossy(&output.stdout)
                .lines()
                .flat_map(str::parse)
                .collect(),
            Err(_) => TERMINATION_SIGNALS.to_vec(),
        }
    }

    #[test]
    fn the_probe_omits_exactly_the_ignored_signals() {
        let inherited = probe_catchable_signals(PROBE_SCRIPT);
        assert!(inherited.contains(&SIGTERM));
        for ignored in TERMINATION_SIGNALS {
            let script = format!(r#"trap '' {ignored}; exec /bin/sh -c '{PROBE_SCRIPT}' sh "$@""#);
            let expected: Vec<i32> = inherited
                .iter()
                .copied()
                .filter(|&signal| signal != ignored)
                .collect();
            assert_eq!(probe_catchable_signals(&script), expected);
        }
    }

    pub fn end_by(signal: i32) {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}

#[cfg(windows)]
mod system {
    use std::future::poll_fn;
    use std::io;
    use std::task::Poll;

    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};

    /// Windows ends the process as soon as the handler of a closing console returns. tokio's handler never returns,
    /// which leaves five seconds for the last save.
    pub fn catch(handle: impl Fn(i32) + Send + 'static) {
        const SIGINT: i32 = 2;
        let listen = move || -> io::Result<()> {
            let runtime = tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()?;
            let _context = runtime.enter();
            let (mut interrupts, mut breaks, mut closes) =
                (ctrl_c()?, ctrl_break()?, ctrl_close()?);
            runtime.block_on(poll_fn(|context| {
                let events = [
                    interrupts.poll_recv(context),
                    breaks.poll_recv(context),
                    closes.poll_recv(context),
                ];
                if events.iter().any(Poll::is_ready) {
                    Poll::Ready(())
                } else {
                    Poll::Pending
                }
            }));
            handle(SIGINT);
            Ok(())
        };
        let _ = std::thread::Builder::new().spawn(listen);
    }

    pub fn end_by(_: i32) {}
}
