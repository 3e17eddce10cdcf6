//! Puppets that answer at a URL on loopback.

// Each test file uses only some of this.
#![allow(dead_code)]

use std::net::TcpListener;

use serde_json::json;

use crate::support::{PUPPET, PYTHON};

pub const SERVED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/served.py");

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// The command that serves the puppet `id`.
pub fn server(id: &str, port: u16) -> [String; 8] {
    [&PYTHON, "-S", SERVED, &port.to_string(), &PYTHON, "-S", PUPPET, id].map(String::from)
}

/// An entry for a server that something else starts.
pub fn remote(id: &str, port: u16) -> String {
    format!("[[implementation]]\nid = '{id}'\nurl = 'http://127.0.0.1:{port}/'\n")
}

/// An entry that starts its own server.
pub fn served(id: &str, port: u16) -> String {
    format!("{}command = {}\n", remote(id, port), json!(server(id, port)))
}
