//! A program and all that it starts. Dropping the family ends them, lest they slow the next run.

pub use system::ProcessFamily;

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, kill_process_group};

    /// A process group.
    pub struct ProcessFamily(Pid);

    impl ProcessFamily {
        pub fn prepare(command: &mut Command) {
            command.process_group(0);
        }

        pub fn of(child: &Child) -> io::Result<Self> {
            Ok(Self(Pid::from_child(child)))
        }
    }

    impl Drop for ProcessFamily {
        fn drop(&mut self) {
            let _ = kill_process_group(self.0, Signal::KILL);
        }
    }
}

#[cfg(windows)]
mod system {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::process::{Child, Command};

    use win32job::{ExtendedLimitInfo, Job};

    /// A job object, which ends its processes when it is closed.
    pub struct ProcessFamily(Job);

    impl ProcessFamily {
        pub fn prepare(_: &mut Command) {}

        pub fn of(child: &Child) -> io::Result<Self> {
            let family = Self::empty()?;
            family.0.assign_process(child.as_raw_handle() as isize)?;
            Ok(family)
        }

        /// This process and all that it starts from now on. They end when it does.
        pub fn of_this_process() -> io::Result<&'static Self> {
            let family = Box::leak(Box::new(Self::empty()?));
            family.0.assign_current_process()?;
            Ok(family)
        }

        /// That of all members so far, those that have ended included.
        pub fn cpu_seconds(&self) -> io::Result<f64> {
            let used = self.0.query_basic_and_io_accounting_info()?;
            Ok((used.total_user_time + used.total_kernel_time).as_secs_f64())
        }

        fn empty() -> io::Result<Self> {
            let mut limits = ExtendedLimitInfo::new();
            limits.limit_kill_on_job_close();
            Ok(Self(Job::create_with_limit_info(&limits)?))
        }
    }
}
