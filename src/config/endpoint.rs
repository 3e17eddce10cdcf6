//! `url`: where a service listens.

use std::fmt;
use std::net::IpAddr;

use schemars::JsonSchema;
use serde::Deserialize;
use url::{Host, Url};

/// An `http://` address that takes JSON-RPC requests by POST.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Endpoint(pub Url);

impl TryFrom<String> for Endpoint {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let example = "as in \"http://127.0.0.1:8080/\"";
        match Url::parse(&text) {
            Ok(url) if url.scheme() == "http" => Ok(Self(url)),
            Ok(_) => Err(format!("`url` must start with http://, {example}; there is no TLS")),
            Err(error) => Err(format!("`url` must be a URL, {example}: {error}")),
        }
    }
}

impl Endpoint {
    /// The host, or nothing for any name of this machine.
    fn remote_host(&self) -> Option<Host<&str>> {
        let is_local = |ip: IpAddr| ip.is_loopback() || ip.is_unspecified();
        self.0.host().filter(|host| match *host {
            Host::Domain(name) => name != "localhost",
            Host::Ipv4(ip) => !is_local(ip.into()),
            Host::Ipv6(ip) => !is_local(ip.into()),
        })
    }

    pub(super) fn shares_a_port_with(&self, other: &Self) -> bool {
        self.remote_host() == other.remote_host() && self.0.port() == other.0.port()
    }

    pub(super) fn is_the_same_as(&self, other: &Self) -> bool {
        self.shares_a_port_with(other)
            && (self.0.path(), self.0.query()) == (other.0.path(), other.0.query())
    }
}

/// Messages end up in published reports, so this leaves out a password and a query.
impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.origin().ascii_serialization(), self.0.path())
    }
}
