//! Sizes and durations, as people write and read them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A number of bytes. Every unit is binary, as it is on other judges: `256MB` is 256 MiB.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct ByteSize(u64);

impl ByteSize {
    pub const fn from_bytes(bytes: u64) -> Self {
        Self(bytes)
    }

    pub const fn from_kib(kib: u64) -> Self {
        Self(kib.saturating_mul(1 << 10))
    }

    pub const fn from_mib(mib: u64) -> Self {
        Self(mib.saturating_mul(1 << 20))
    }

    pub const fn bytes(self) -> u64 {
        self.0
    }

    pub const fn kib(self) -> u64 {
        self.0.div_ceil(1 << 10)
    }

    pub const fn mib(self) -> u64 {
        self.0.div_ceil(1 << 20)
    }
}

impl std::ops::Add for ByteSize {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl FromStr for ByteSize {
    type Err = String;

    /// A bare number counts MiB.
    fn from_str(text: &str) -> Result<Self, String> {
        let wrong =
            || format!("`{text}` is not a size; write it like `256MiB`, `64MB` or `32768K`");
        let (number, unit) = split_number(text).ok_or_else(wrong)?;
        let shift = match unit.to_ascii_lowercase().as_str() {
            "b" => 0,
            "k" | "kb" | "kib" => 10,
            "" | "m" | "mb" | "mib" => 20,
            "g" | "gb" | "gib" => 30,
            "t" | "tb" | "tib" => 40,
            _ => return Err(wrong()),
        };
        let bytes = (number * (1u64 << shift) as f64).round();
        if bytes >= (1u64 << 53) as f64 {
            return Err(format!("`{text}` is too large"));
        }
        Ok(Self(bytes as u64))
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, shift) = [("GiB", 30), ("MiB", 20), ("KiB", 10)]
            .into_iter()
            .find(|(_, shift)| self.0 >> shift > 0)
            .unwrap_or(("B", 0));
        let amount = self.0 as f64 / (1u64 << shift) as f64;
        f.pad(&format!("{} {unit}", decimal(amount, 1)))
    }
}

/// Reads `250ms`, `1.5s`, `2m 30s`, or a bare number of seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let wrong = || format!("`{text}` is not a duration; write it like `2s`, `250ms` or `1.5`");
    // humantime panics on some sums near 2^64 seconds, which nothing this short can reach.
    let mut whole_parts =
        text.split(|c: char| !c.is_ascii_digit() && c != '.').flat_map(|run| run.split('.').next());
    if text.len() > 64 || whole_parts.any(|digits| digits.len() > 9) {
        return Err(format!("`{text}` is too long a time"));
    }
    match split_number(text) {
        Some((seconds, "")) => Duration::try_from_secs_f64(seconds).map_err(|_| wrong()),
        // humantime reads a capital M as months, so `1000MS` must not reach it as written.
        _ => humantime::parse_duration(&text.trim().to_ascii_lowercase()).map_err(|_| wrong()),
    }
}

/// A duration with about three significant digits: `0.6 ms`, `250 ms`, `1.25 s`.
pub fn show_duration(duration: Duration) -> String {
    match milliseconds(duration) {
        ms if ms < 9.95 => format!("{} ms", decimal(ms, 1)),
        ms if ms < 999.5 => format!("{ms:.0} ms"),
        ms => format!("{} s", decimal(ms / 1000.0, 2)),
    }
}

/// Milliseconds, to the microsecond.
pub fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}

/// A number with at most `places` decimals and no trailing zeros.
pub fn decimal(number: f64, places: usize) -> String {
    let text = format!("{number:.places$}");
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}

/// Stores a duration as a number of milliseconds.
pub mod as_milliseconds {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(super::milliseconds(*time))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
        Ok(Duration::from_micros((f64::deserialize(deserializer)? * 1000.0).round() as u64))
    }
}

/// Stores a size as a number of KiB.
pub mod as_kib {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::ByteSize;

    pub fn serialize<S: Serializer>(size: &ByteSize, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(size.kib())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ByteSize, D::Error> {
        u64::deserialize(deserializer).map(ByteSize::from_kib)
    }
}

fn split_number(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    Some((text[..end].parse().ok()?, text[end..].trim_start()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_unit_is_binary() {
        for text in ["32MiB", "32MB", "32768K", "32", " 32 mb ", "33554432B"] {
            assert_eq!(text.parse(), Ok(ByteSize::from_mib(32)), "{text}");
        }
        assert_eq!("1.5G".parse(), Ok(ByteSize::from_mib(1536)));
    }

    #[test]
    fn malformed_sizes_are_refused() {
        for text in ["", "MB", "-1", "1e3", "1.2.3", "12 parsecs", "99999999999T"] {
            assert!(text.parse::<ByteSize>().is_err(), "{text}");
        }
    }

    #[test]
    fn durations_take_units_or_seconds() {
        for text in ["1.5", "1.5s", "1500ms", "1500 MS", "1s 500ms"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(1500)), "{text}");
        }
        for text in
            ["", "-1", "fast", "1,5", "18446744073709551615s 999999999ns 1ns", &"9".repeat(20)]
        {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn figures_are_short() {
        assert_eq!(ByteSize::from_kib(1480).to_string(), "1.4 MiB");
        assert_eq!(ByteSize::from_mib(32).to_string(), "32 MiB");
        assert_eq!(ByteSize::from_bytes(0).to_string(), "0 B");
        assert_eq!(show_duration(Duration::from_micros(640)), "0.6 ms");
        assert_eq!(show_duration(Duration::from_millis(250)), "250 ms");
        assert_eq!(show_duration(Duration::from_secs(10)), "10 s");
    }
}
