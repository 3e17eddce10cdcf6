//! Numbers as exact decimals.

/// A JSON number as it was spelled. Two are equal when they spell the same exact decimal, with the
/// sign of zero.
#[derive(Debug, Clone)]
pub struct Number(pub(super) Box<str>);

impl Number {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The one spelling of this decimal: its significant digits, and an exponent unless that is 0.
    pub(super) fn canonical(&self) -> String {
        let (mantissa, exponent) = self.0.split_once(['e', 'E']).unwrap_or((&self.0, "0"));
        let (sign, mantissa) = mantissa.split_at(usize::from(mantissa.starts_with('-')));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = format!("{whole}{fraction}");
        let trimmed = all.trim_end_matches('0');
        let digits = trimmed.trim_start_matches('0');
        if digits.is_empty() {
            return format!("{sign}0");
        }
        let shift = (all.len() - trimmed.len()) as i128 - fraction.len() as i128;
        match exponent.parse::<i128>().ok().and_then(|exponent| exponent.checked_add(shift)) {
            Some(0) => format!("{sign}{digits}"),
            Some(exponent) => format!("{sign}{digits}e{exponent}"),
            // An exponent of 39 digits or more equals only its own spelling.
            None => self.0.to_string(),
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.canonical() == other.canonical()
    }
}

impl From<u64> for Number {
    fn from(number: u64) -> Self {
        Self(number.to_string().into())
    }
}
