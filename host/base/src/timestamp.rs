//! Wall-clock time, to the second.

use std::time::{Duration, SystemTime};

/// A moment from 1970 to 9999, as Unix time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(i64);

impl Timestamp {
    /// 9999-12-31 23:59:59 UTC.
    const MAX: i64 = 253_402_300_799;

    /// The system's time.
    pub fn now() -> Self {
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        Self(seconds.min(Self::MAX as u64) as i64)
    }

    /// The moment at this Unix time. Times before 1970 become 1970; those after 9999 give `None`.
    pub fn from_seconds(seconds: i64) -> Option<Self> {
        (seconds <= Self::MAX).then_some(Self(seconds.max(0)))
    }

    /// Seconds since the Unix epoch.
    pub fn seconds(self) -> i64 {
        self.0
    }

    /// `YYYY-MM-DD` and `HH:MM:SS`, in UTC.
    pub fn date_and_time(self) -> [String; 2] {
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(self.0 as u64);
        let text = humantime::format_rfc3339_seconds(time).to_string();
        [text[..10].into(), text[11..19].into()]
    }
}

#[cfg(test)]
mod tests {
    use super::Timestamp;

    #[test]
    fn known_times_are_written_in_utc() {
        let text =
            |seconds| Timestamp::from_seconds(seconds).map(|time| time.date_and_time().join(" "));
        assert_eq!(text(951_827_696).unwrap(), "2000-02-29 12:34:56");
        assert_eq!(text(Timestamp::MAX).unwrap(), "9999-12-31 23:59:59");
        assert_eq!(text(Timestamp::MAX + 1), None);
    }
}
