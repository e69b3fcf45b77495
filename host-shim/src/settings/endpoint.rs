//! The provider through which stock Mission Control asks `mc-rail` for its Summary pane.

use super::{Places, SettingsError, file};
use crate::Folders;
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::net::{Ipv4Addr, SocketAddr};

/// Shorter ones could be guessed.
const MIN_SECRET_CHARACTERS: usize = 16;

/// Where it listens, and the secret in its address. Only the user's own settings can name it.
#[derive(Clone, PartialEq, Eq)]
pub struct Endpoint {
    pub port: u16,
    pub secret: String,
}

impl Endpoint {
    /// Its key under `providers.custom`.
    pub const PROVIDER: &str = "mc-rail";
    /// Mission Control wants a model's name with every custom provider.
    pub const MODEL: &str = "summarizer";

    /// `None` until `mc-rail setup mission-control` has added it.
    pub fn read(folders: &Folders) -> Result<Option<Self>, SettingsError> {
        let path = Places::of(folders).user.settings();
        let values = file::read(&path)?.values;
        let provider = &values["providers"]["custom"][Self::PROVIDER];
        let endpoint = Self::of_provider(provider);
        if endpoint.is_none() && !provider.is_null() {
            return Err(SettingsError(format!(
                "{}: providers.custom.{}.base_url is not an address that mc-rail made. Run `mc-rail setup mission-control` again.",
                path.display(),
                Self::PROVIDER
            )));
        }
        Ok(endpoint)
    }

    pub fn of_provider(definition: &Value) -> Option<Self> {
        let url = definition["base_url"].as_str()?.trim().trim_end_matches('/');
        let (port, secret) = url.strip_prefix("http://127.0.0.1:")?.strip_suffix("/v1")?.split_once('/')?;
        let is_secret =
            secret.len() >= MIN_SECRET_CHARACTERS && secret.bytes().all(|c| c.is_ascii_alphanumeric());
        let port = port.parse().ok().filter(|port| *port != 0 && is_secret)?;
        Some(Endpoint { port, secret: secret.into() })
    }

    pub fn address(&self) -> SocketAddr {
        (Ipv4Addr::LOCALHOST, self.port).into()
    }

    pub fn base_url(&self) -> String {
        format!("http://{}/{}/v1", self.address(), self.secret)
    }

    /// Compares digests, so that the time taken tells nothing of the secret.
    pub fn admits(&self, secret: &str) -> bool {
        Sha256::digest(secret) == Sha256::digest(&self.secret)
    }
}
