//! RFC 3339 times.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};

use crate::json::Value;
use crate::model::Normaliser;

/// A date and time with an offset becomes the same instant in UTC. One without, or a time of day,
/// only loses its spelling, and never equals one that has an offset.
#[derive(Debug)]
pub struct Rfc3339;

impl Normaliser for Rfc3339 {
    fn apply(&self, value: &mut Value) {
        let text = value.as_str().map(str::to_ascii_uppercase);
        if let Some(time) =
            text.and_then(|text| date_and_time(&text).or_else(|| time_of_day(&text)))
        {
            *value = Value::string(time.as_str());
        }
    }
}

fn time_of_day(text: &str) -> Option<String> {
    let (clock, rest) = Clock::read(text)?;
    rest.is_empty().then(|| format!("{:02}:{:02}:{}", clock.hour, clock.minute, clock.second))
}

fn date_and_time(text: &str) -> Option<String> {
    let (date, rest) = take(text, "0000-00-00")?;
    let (clock, offset) = Clock::read(rest.strip_prefix(['T', ' '])?)?;
    let local = date.parse::<Date>().ok()?.at(clock.hour, clock.minute, 0, 0);
    let (time, zone): (DateTime, _) = match offset {
        "" => (local, ""),
        _ => (local.checked_sub(SignedDuration::from_mins(offset_minutes(offset)?)).ok()?, "Z"),
    };
    Some(format!("{}T{:02}:{:02}:{}{zone}", time.date(), time.hour(), time.minute(), clock.second))
}

fn offset_minutes(offset: &str) -> Option<i64> {
    let (sign, digits) = match offset.split_at_checked(1)? {
        ("Z", "") => return Some(0),
        ("+", digits) => (1, digits),
        ("-", digits) => (-1, digits),
        _ => return None,
    };
    let (hour, minute, rest) = hour_and_minute(digits)?;
    rest.is_empty().then(|| sign * (i64::from(hour) * 60 + i64::from(minute)))
}

struct Clock<'a> {
    hour: i8,
    minute: i8,
    /// Kept as text, which no offset changes: a date library would round off a leap second, and
    /// digits past the ninth.
    second: &'a str,
}

impl<'a> Clock<'a> {
    fn read(text: &'a str) -> Option<(Self, &'a str)> {
        let (hour, minute, rest) = hour_and_minute(text)?;
        let text = rest.strip_prefix(':')?;
        let (whole, rest) = take(text, "00").filter(|(whole, _)| *whole <= "60")?;
        let Some(fraction) = rest.strip_prefix('.') else {
            return Some((Self { hour, minute, second: whole }, rest));
        };
        let rest = fraction.trim_start_matches(|character: char| character.is_ascii_digit());
        let second = text[..text.len() - rest.len()].trim_end_matches('0').trim_end_matches('.');
        (rest.len() < fraction.len()).then_some((Self { hour, minute, second }, rest))
    }
}

fn hour_and_minute(text: &str) -> Option<(i8, i8, &str)> {
    let (digits, rest) = take(text, "00:00")?;
    let (hour, minute) = (digits[..2].parse().ok()?, digits[3..].parse().ok()?);
    (hour < 24 && minute < 60).then_some((hour, minute, rest))
}

/// Splits off the start of `text`, if it looks like `template`, in which `0` is any digit.
fn take<'a>(text: &'a str, template: &str) -> Option<(&'a str, &'a str)> {
    let fits = |(byte, wanted): (u8, u8)| {
        if wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted }
    };
    text.split_at_checked(template.len())
        .filter(|(start, _)| start.bytes().zip(template.bytes()).all(fits))
}
