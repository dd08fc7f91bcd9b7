//! How a clock reads, and when that next changes.

use std::time::Duration;

const TENTHS_BELOW: Duration = Duration::from_secs(10);

pub fn show(remaining: Duration) -> String {
    let (minutes, seconds) = (remaining.as_secs() / 60, remaining.as_secs() % 60);
    if remaining < TENTHS_BELOW {
        format!("0:{seconds:02}.{}", remaining.subsec_millis() / 100)
    } else if minutes < 60 {
        format!("{minutes}:{seconds:02}")
    } else {
        format!("{}:{:02}:{seconds:02}", minutes / 60, minutes % 60)
    }
}

pub fn next_change(remaining: Duration) -> Duration {
    let unit = if remaining < TENTHS_BELOW { 100 } else { 1000 };
    Duration::from_millis(u64::from(remaining.subsec_millis() % unit + 1))
}
