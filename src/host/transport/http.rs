//! One JSON-RPC request over HTTP at a time, through jsonrpsee.

use std::error::Error as _;
use std::io;
use std::iter::successors;
use std::net::TcpStream;
use std::pin::Pin;
use std::time::Duration;

use jsonrpsee_core::client::Error;
use jsonrpsee_core::http_helpers::HttpError;
use jsonrpsee_http_client::transport::{Error as TransportError, HttpTransportClientBuilder};
use jsonrpsee_http_client::{HeaderMap, HeaderValue, RpcService, RpcServiceT};
use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;

use super::interface::Shortage;
use crate::config::Endpoint;
use crate::host::clock::TICK;
use crate::host::process::is_shortage;

type Exchange = Pin<Box<dyn Future<Output = Result<Vec<u8>, Error>> + Send>>;

/// Why a request got no JSON-RPC reply. Each text is a sentence about the server.
pub enum Failure {
    /// No connection was made, or it ended before the reply did.
    Connection(String),
    Status(u16),
    Body(String),
    Ours(Shortage),
}

pub struct Http {
    url: Endpoint,
    max_bytes: u32,
    exchange: Option<Exchange>,
    /// Only missing while it is dropped.
    runtime: Option<Runtime>,
}

/// Whether anything takes connections on the URL's port. Nothing is sent to it.
pub fn is_listening(url: &Endpoint) -> bool {
    let addresses = url.0.socket_addrs(|| None).unwrap_or_default();
    addresses.iter().any(|to| TcpStream::connect_timeout(to, Duration::from_secs(1)).is_ok())
}

impl Http {
    pub fn new(url: &Endpoint, max_bytes: usize) -> Result<Self, Shortage> {
        let runtime = Builder::new_current_thread().enable_all().build().map_err(short)?;
        let max_bytes = max_bytes.try_into().unwrap_or(u32::MAX);
        Ok(Self { url: url.clone(), max_bytes, exchange: None, runtime: Some(runtime) })
    }

    pub fn is_busy(&self) -> bool {
        self.exchange.is_some()
    }

    /// Begins to send what would be one line to an adapter.
    ///
    /// It gets a client, and so a connection, of its own. A server may close an idle connection just
    /// as it is used again, and that could not be told from a crash.
    pub fn begin(&mut self, request: String) {
        let (url, mut headers) = (self.url.clone(), HeaderMap::new());
        headers.insert("connection", HeaderValue::from_static("close"));
        let builder = HttpTransportClientBuilder::new()
            .set_headers(headers)
            .max_request_size(u32::MAX)
            .max_response_size(self.max_bytes);
        self.exchange = Some(Box::pin(async move {
            let client = builder.build(url.0).map_err(|error| Error::Transport(error.into()))?;
            // The input and the result stay raw text, so no value changes on the way.
            let reply = RpcService::new(client).call(serde_json::from_str(&request)?).await?;
            Ok(serde_json::to_vec(&reply.into_response())?)
        }));
    }

    /// Waits up to a tick for the reply.
    pub fn wait(&mut self) -> Option<Result<Vec<u8>, Failure>> {
        let (runtime, exchange) = (self.runtime.as_ref()?, self.exchange.as_mut()?);
        let ended = runtime.block_on(async { timeout(TICK, exchange).await }).ok()?;
        self.exchange = None;
        Some(ended.map_err(|error| self.failure(&error)))
    }

    fn failure(&self, error: &Error) -> Failure {
        let causes = || successors(error.source(), |cause| (*cause).source());
        if let Some(error) = causes().find_map(|cause| cause.downcast_ref::<io::Error>())
            && is_shortage(error)
        {
            return Failure::Ours(short(error));
        }
        let not_a_reply =
            |cause: &str| Failure::Body(format!("it sent no JSON-RPC reply: {cause}"));
        let Error::Transport(transport) = error else { return not_a_reply(&error.to_string()) };
        let too_long = || {
            let limit = self.max_bytes;
            Failure::Body(format!("it sent a reply longer than `max_line_bytes`, which is {limit}"))
        };
        match transport.downcast_ref() {
            Some(TransportError::Rejected { status_code }) => Failure::Status(*status_code),
            Some(TransportError::Http(HttpError::Malformed)) => not_a_reply("the body is not JSON"),
            Some(TransportError::Http(HttpError::TooLarge)) => too_long(),
            Some(TransportError::Http(HttpError::Stream(cause)))
                if cause.is::<http_body_util::LengthLimitError>() =>
            {
                too_long()
            }
            _ => {
                let cause = causes().last().unwrap_or(error);
                Failure::Connection(format!("{} gave no reply: {cause}", self.url))
            }
        }
    }
}

impl Drop for Http {
    fn drop(&mut self) {
        self.exchange = None;
        // The lookup of a host's name cannot be cancelled, and is not worth waiting for.
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

fn short(error: impl std::fmt::Display) -> Shortage {
    Shortage(format!("open a connection: {error}"))
}
