//! TLS, proxies and redirects.

use crate::support::*;
use mc_rail_tests::provider::{Answer, Provider, certificate};

/// Moves `local` to a name of this machine that does not count as loopback, so that proxies apply.
fn remote(scheme: &str) -> (Case, String) {
    let mut case = Case::answering([done()]).over(Route::Chat);
    let host = case.provider.url("").replace("http://127.0.0.1", "0.0.0.0");
    case.set("providers.custom.local.base_url", format!("{scheme}://{host}/v1"));
    case.sandbox.set_env("SSL_CERT_FILE", case.sandbox.write("roots.pem", certificate()));
    (case, host)
}

#[test]
fn https_needs_a_certificate_that_is_trusted() {
    let (mut case, _) = remote("https");
    let stranger = rcgen::generate_simple_self_signed(["stranger".into()]).unwrap().cert.pem();
    case.sandbox.write("roots.pem", stranger);
    case.set("providers.custom.local.base_url", case.provider.url("/v1").replace("http", "https"));
    assert_has(&case.summarize().failure(), &["is not trusted", "SSL_CERT_FILE"]);
    assert_eq!(case.requests(), 0);
    case.sandbox.write("roots.pem", "No certificate");
    assert_has(&case.summarize().failure(), &["SSL_CERT_FILE gives no certificate"]);
    case.sandbox.write("roots.pem", certificate());
    assert_eq!(case.summarize().texts(), ["Done."]);
}

#[test]
fn plain_http_goes_to_the_proxy() {
    each(["HTTP_PROXY", "http_proxy", "ALL_PROXY"], |variable| {
        let ((mut case, host), proxy) = (remote("http"), Provider::counting());
        case.sandbox.set_env(variable, proxy.url(""));
        assert_eq!((case.summarize().texts(), case.requests()), (vec!["Entry 1.".to_owned()], 0));
        assert_eq!(proxy.request(1).path, format!("http://{host}/v1/chat/completions"));
    });
}

#[test]
fn https_goes_through_the_proxys_tunnel() {
    let ((mut case, host), proxy) = (remote("https"), Provider::counting());
    case.sandbox.set_env("HTTPS_PROXY", proxy.url(""));
    assert_eq!((case.summarize().texts(), case.requests()), (vec!["Entry 1.".to_owned()], 0));
    assert_eq!(proxy.request(1).tunnel, Some(host));
}

#[test]
fn loopback_and_excepted_hosts_pass_the_proxy_by() {
    let (mut excepted, _) = remote("http");
    excepted.sandbox.set_env("NO_PROXY", "0.0.0.0");
    each([excepted, Case::answering([done()])], |mut case| {
        let proxy = Provider::counting();
        case.sandbox.set_env("HTTP_PROXY", proxy.url(""));
        assert_eq!((case.summarize().texts(), proxy.requests().len()), (vec!["Done.".to_owned()], 0));
    });
}

#[test]
fn a_proxy_that_fails_is_named_without_its_password() {
    let (mut case, _) = remote("http");
    let proxy = Provider::scripted([Answer::raw(407, ""), Answer::raw(0, "")]);
    case.sandbox.set_env("HTTP_PROXY", proxy.url("").replace("://", &format!("://me:{}@", key())));
    assert_has(&case.summarize().failure(), &["The proxy before local wants a login"]);
    let running = case.follow();
    running.wait_for("HTTP_PROXY is set");
    assert_lacks(&running.terminate().stderr, &[&key()]);
}

#[test]
fn no_redirect_is_followed() {
    each(ROUTES.into_iter().zip([307, 308, 302, 307]), |(route, status)| {
        let elsewhere = Provider::counting();
        let redirect = Answer::raw(status, "").header("location", &elsewhere.url("/v1/chat/completions"));
        let case = Case::answering([redirect]).over(route);
        assert_has(&case.summarize().failure(), &["a redirect", "never followed"]);
        assert_eq!((case.requests(), elsewhere.requests().len()), (1, 0));
    });
}
