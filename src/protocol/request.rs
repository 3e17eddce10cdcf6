//! Requests, written straight into the buffer that goes to the pipe.

use std::fmt::Write;

use crate::json::Json;
use crate::model::Limits;

pub struct Request<'a> {
    pub id: u64,
    pub method: &'a str,
    pub input: &'a Json,
    pub limits: Limits,
    pub trace: bool,
    pub session: Option<Session>,
}

#[derive(Debug, Clone, Copy)]
pub struct Session {
    pub number: u64,
    pub ends: bool,
}

impl Request<'_> {
    /// Appends the request as one line of ASCII.
    pub fn write(&self, out: &mut String) {
        out.push_str(r#"{"jsonrpc":"2.0","id":"#);
        out.push_str(itoa::Buffer::new().format(self.id));
        out.push_str(r#","method":"#);
        if self.method.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'"' && byte != b'\\')
        {
            out.extend(["\"", self.method, "\""]);
        } else {
            Json::string(self.method).node().write_ascii(out);
        }
        out.push_str(r#","params":{"input":"#);
        self.input.node().write_ascii(out);
        if self.limits.any() {
            let _ = write!(out, r#","limits":{}"#, serde_json::json!(self.limits));
        }
        if self.trace {
            out.push_str(r#","trace":true"#);
        }
        if let Some(Session { number, ends }) = self.session {
            let _ = write!(
                out,
                r#","session":"s{number}"{}"#,
                if ends { r#","session_end":true"# } else { "" }
            );
        }
        out.push_str("}}\n");
    }
}
