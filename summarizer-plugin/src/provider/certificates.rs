//! The authorities that the environment names in place of the system's.

use super::failure::Failure;
use reqwest::Certificate;
use rustls::RootCertStore;
use std::env;

/// `None` when no variable is set. The system's own verifier would read them on Linux, but not on macOS.
pub fn named_authorities() -> Result<Option<Vec<Certificate>>, Failure> {
    let is_set = |name: &&str| env::var_os(name).is_some_and(|value| !value.is_empty());
    let Some(variable) = ["SSL_CERT_FILE", "SSL_CERT_DIR"].into_iter().find(is_set) else { return Ok(None) };
    let found = rustls_native_certs::load_native_certs();
    // Large bundles hold a few old certificates that would fail the whole client.
    let usable = found.certs.into_iter().filter(|der| RootCertStore::empty().add(der.clone()).is_ok());
    let authorities: Vec<_> = usable.filter_map(|der| Certificate::from_der(&der).ok()).collect();
    if authorities.is_empty() {
        let cause = found.errors.first().map(|error| format!(" ({error})")).unwrap_or_default();
        return Err(Failure::Local(format!(
            "{variable} gives no certificate{cause}. Point it at certificates in PEM form, or unset it."
        )));
    }
    Ok(Some(authorities))
}
