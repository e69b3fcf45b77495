use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use std::time::{Duration, SystemTime};

/// Ages on an idle screen are brought up to date this often.
pub const AGE_PERIOD: Duration = Duration::from_secs(60);

/// A moment on the local clock.
pub struct Clock(ZonedDateTime);

impl Clock {
    /// `None` for the 0 that stands for an unknown time.
    pub fn at(time_ms: i64) -> Option<Self> {
        let time = Timestamp::from_millisecond(time_ms).ok().filter(|_| time_ms != 0)?;
        Some(Clock(time.to_zoned_datetime(TimeZone::system())))
    }

    pub fn date(&self) -> Date {
        self.0.date()
    }

    pub fn is_today(&self) -> bool {
        self.date() == ZonedDateTime::now().date()
    }

    pub fn day(&self) -> String {
        self.0.strftime("%b %-d").to_string()
    }

    pub fn minute(&self) -> String {
        self.0.strftime("%H:%M").to_string()
    }

    pub fn second(&self) -> String {
        self.0.strftime("%H:%M:%S").to_string()
    }

    /// Such as `4 min ago` within the last hour, and else the moment.
    pub fn ago(&self) -> String {
        match self.minutes_since() {
            0 => "just now".into(),
            minutes @ 1..60 => format!("{minutes} min ago"),
            _ => self.moment(),
        }
    }

    /// Whether [`Clock::ago`] may still be an age, or have been one a moment ago.
    pub fn is_recent(&self) -> bool {
        (0..=61).contains(&self.minutes_since())
    }

    fn minutes_since(&self) -> i64 {
        Timestamp::now().duration_since(self.0.timestamp()).as_mins()
    }

    /// The minute, with the day unless that is today.
    pub fn moment(&self) -> String {
        if self.is_today() { self.minute() } else { format!("{} {}", self.day(), self.minute()) }
    }
}

/// Such as `5 min`.
pub fn age(time: SystemTime) -> String {
    match time.elapsed().map_or(0, |age| age.as_secs() / 60) {
        0 => "now".into(),
        minutes @ ..60 => format!("{minutes} min"),
        minutes @ ..2880 => format!("{} h", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    }
}
