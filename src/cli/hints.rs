//! What to type about an error. The library's messages give the cause, and name no option.

use queens::{Error, Kernel, ReadError, ReadFault, RecordError};

/// The words that follow the error's message.
pub fn after(error: &Error) -> Option<String> {
    let hint = match error {
        Error::KernelUnavailable(_) => {
            format!(
                "it has {}",
                Kernel::available()
                    .map(Kernel::name)
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        Error::Full { most, .. } => {
            format!(
                "ask for fewer, with --limit {most} for a list or a trace, or use another format"
            )
        }
        Error::NoFairSample => "--approximate allows a sample that may not be uniform".to_owned(),
        Error::NoApproximateSample => {
            "`queens solve --seed S` gives a solution for each seed, but not a uniform one"
                .to_owned()
        }
        Error::Read(ReadError {
            fault: ReadFault::AmbiguousBase,
            ..
        }) => "say which with --base 0 or --base 1".to_owned(),
        Error::Read(ReadError { fault, .. }) => match fault {
            ReadFault::HeaderOrBoard => "if each line is a board, say --from line",
            ReadFault::AmbiguousNotation { .. } => "say which with --from grid or --from line",
            ReadFault::TooFewRows { .. } | ReadFault::TooManyRows { .. } => {
                "if each line is a board, say --from line"
            }
            ReadFault::EmptyCell => "if they are gaps, say --from line",
            ReadFault::FlatRows => "if it is one line, say --from line",
            _ => return None,
        }
        .to_owned(),
        Error::Record(RecordError::Missing {
            of,
            ranges,
            files_without,
            older_scheme,
            ..
        }) => {
            let files: String = files_without
                .iter()
                .map(|file| format!("\n{file} holds no record"))
                .collect();
            let scheme = older_scheme.map_or(String::new(), |scheme| {
                format!(", and with --scheme {scheme}")
            });
            if std::env::var_os("SLURM_JOB_ID").is_some() {
                format!("run them with --array={ranges}{scheme}{files}")
            } else {
                format!("count each with --shard I/{of}, for I in {ranges}{scheme}{files}")
            }
        }
        Error::Record(RecordError::Unfinished { .. }) => {
            "run them again, and they resume from their checkpoints".to_owned()
        }
        Error::Record(RecordError::OtherScheme { schemes, .. }) => {
            format!("count them all with --scheme {}", schemes[0])
        }
        _ => return None,
    };
    Some(format!("; {hint}"))
}
