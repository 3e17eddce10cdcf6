//! JSON inside a page.

use std::io::{self, Write};

/// Writes JSON in which no `<` can end the script element around it.
pub fn embed(json: &[u8], out: &mut impl Write) -> io::Result<()> {
    let mut written = 0;
    for at in memchr::memchr_iter(b'<', json) {
        out.write_all(&json[written..at])?;
        out.write_all(br"\u003c")?;
        written = at + 1;
    }
    out.write_all(&json[written..])
}
