//! A temporary file that holds the body of a report until its head is known.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

pub type Spool = BufWriter<File>;

pub fn new() -> io::Result<Spool> {
    Ok(BufWriter::with_capacity(1 << 16, tempfile::tempfile()?))
}

pub fn copy(spool: &mut Spool, out: &mut impl Write) -> io::Result<()> {
    spool.rewind()?;
    io::copy(spool.get_mut(), out).map(drop)
}
