//! What a process wrote to stderr, cut down to what explains a failure.

use std::collections::BTreeSet;

/// So much of a log's end is kept whole. Of what comes before, the telling lines are.
const TAIL_BYTES: usize = 8 << 10;
const EARLIER_LINES: usize = 8;
const LINE_BYTES: usize = 400;
/// How much of a failed command's output is shown with its error.
const SHOWN_LINES: usize = 30;
const GAP: &str = "...";

/// How runtimes and compilers word the line that holds the message, in lowercase.
const SIGNS: [&str; 9] = [
    "panic",
    "exception",
    "error:",
    "error[",
    "error)",
    "error [",
    "fatal",
    "assertion",
    "segmentation",
];

/// A process's stderr, in bounded memory.
#[derive(Default)]
pub struct Log(Vec<u8>);

impl Log {
    /// Lets `read` add bytes.
    pub fn append<T>(&mut self, read: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let outcome = read(&mut self.0);
        if self.0.len() > 2 * TAIL_BYTES {
            let cut = self.0.len() - TAIL_BYTES;
            let cut = memchr::memchr(b'\n', &self.0[cut..cut + LINE_BYTES])
                .map_or(cut, |at| cut + at + 1);
            let earlier = String::from_utf8_lossy(&self.0[..cut]);
            let lines = telling_lines(&earlier, EARLIER_LINES).into_iter().chain([GAP]);
            let kept = String::from_iter(lines.flat_map(|line| [shortened(line), "\n"]));
            self.0.splice(..cut, kept.into_bytes());
        }
        outcome
    }

    pub fn take(&mut self) -> String {
        let text = String::from_utf8_lossy(&self.0).into_owned();
        self.0.clear();
        text
    }
}

fn shortened(line: &str) -> &str {
    &line[..line.floor_char_boundary(LINE_BYTES)]
}

/// Stack frames are indented, or as in Go and Zig they name a call or an address.
fn is_headline(line: &str) -> bool {
    let start = shortened(line).to_ascii_lowercase();
    let is_call =
        line.ends_with(')') && line.split_once('(').is_some_and(|(name, _)| !name.contains(' '));
    let is_frame = line.starts_with(char::is_whitespace) || is_call || start.contains(": 0x");
    !is_frame && SIGNS.iter().any(|sign| start.contains(sign))
}

/// At most `most` lines of a log, with "..." where some are left out. Python ends on its message,
/// but most runtimes put a long stack trace after it. So these are the first and the last line that
/// read like an error, or else the very first, each with the line after it, and then the end.
pub fn telling_lines(log: &str, most: usize) -> Vec<&str> {
    let lines = Vec::from_iter(log.trim_end().lines());
    if lines.len() <= most {
        return lines;
    }
    let first = lines.iter().position(|line| is_headline(line)).unwrap_or(0);
    let last = lines.iter().rposition(|line| is_headline(line)).unwrap_or(0);
    let mut chosen = BTreeSet::new();
    for index in [last, last + 1, first, first + 1].into_iter().chain((0..lines.len()).rev()) {
        if chosen.len() == most {
            break;
        }
        chosen.extend((index < lines.len()).then_some(index));
    }
    let (mut shown, mut next) = (Vec::new(), 0);
    for index in chosen {
        shown.extend((index > next).then_some(GAP));
        shown.push(lines[index]);
        next = index + 1;
    }
    shown
}

/// A message, followed by the telling lines of what a process printed.
pub fn with_tail(message: String, log: &str) -> String {
    let lines = telling_lines(log, SHOWN_LINES);
    lines.into_iter().fold(message, |message, line| message + "\n| " + shortened(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The start of each runtime's report, one frame of its stack, and the message in it.
    const REPORTS: [(&str, &str); 7] = [
        (
            "Exception in thread \"main\" java.lang.Error: MESSAGE",
            "\tat a.ErrorHandler.f(A.java:1)",
        ),
        ("panic: MESSAGE\n\ngoroutine 1 [running]:", "main.fatalPanic(0x1)\n\t/a.go:1 +0x1"),
        ("thread 'main' panicked at a.rs:1:1:\nMESSAGE", "   1: core::panicking::panic_fmt"),
        ("/a.js:1\nthrow e\n^\n\nTypeError: MESSAGE", "    at f (/a.js:1:1)"),
        ("a.rb:1:in 'f': MESSAGE (ArgumentError)", "\tfrom a.rb:1:in 'g'"),
        ("thread 7 panic: MESSAGE", "/a.zig:1:1: 0x10 in panicExtra (a)\n    f();\n    ^"),
        ("error[E0308]: MESSAGE", "  | help"),
    ];

    #[test]
    fn the_message_is_shown_between_much_logging_and_a_long_stack_trace() {
        for (start, frame) in REPORTS {
            let text =
                "working\n".repeat(5000) + start + &format!("\n{frame}").repeat(5000) + "\nend";
            let mut log = Log::default();
            for chunk in text.as_bytes().chunks(3000) {
                log.append(|bytes| bytes.extend(chunk));
                assert!(log.0.len() <= 2 * TAIL_BYTES);
            }
            let shown = telling_lines(&log.take(), 6).join("\n");
            assert!(shown.contains("MESSAGE") && shown.ends_with("end"), "{shown}");
        }
    }

    #[test]
    fn a_log_with_no_message_shows_its_start_and_its_end() {
        assert_eq!(telling_lines("1\n2\n3\n4\n5\n6\n7\n", 4), ["1", "2", "...", "6", "7"]);
        assert_eq!(telling_lines("1\n2\n", 2), ["1", "2"]);
    }
}
