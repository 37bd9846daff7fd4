//! Lengths of time as text.

/// That of a timed run, to the precision that it can be measured with.
pub fn time(seconds: f64) -> String {
    if seconds < 1.0 {
        format!("{:.1} ms", 1e3 * seconds)
    } else {
        format!("{seconds:.2} s")
    }
}

/// In the unit that suits it.
pub fn duration(seconds: f64) -> String {
    let (unit, name) = unit_of_time(seconds);
    format!("{:.1} {name}", seconds / unit)
}

pub fn unit_of_time(seconds: f64) -> (f64, &'static str) {
    const UNITS: [(f64, &str); 4] = [
        (31_557_600.0, "years"),
        (86_400.0, "days"),
        (3600.0, "h"),
        (60.0, "min"),
    ];
    UNITS
        .into_iter()
        .find(|(unit, _)| seconds >= 2.0 * unit)
        .unwrap_or((1.0, "s"))
}
