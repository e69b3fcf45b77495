use crate::stock::{Pane, by_rules, endpoint, request, send, serve, symbols};
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use serde_json::{Value, json};
use std::net::TcpListener;

#[test]
fn each_bad_request_gets_its_reason_and_the_server_goes_on() {
    let sandbox = by_rules();
    let (_server, log, (address, base)) = (serve(&sandbox), Log::new(&sandbox, "s"), endpoint(&sandbox));
    log.user("Try it").tests_pass(3);
    let (post, sound) =
        (format!("POST {base}/chat/completions"), request(&[], "Primary s user_input: Try it\n"));
    let with_tools = json!({"messages": [{"role": "user", "content": "Hello"}], "tools": [{}]}).to_string();
    for (target, body, status, words) in [
        ("POST /v1/chat/completions", sound.clone(), 401, "secret"),
        (&format!("POST /{}/v1/chat/completions", "0".repeat(32)), sound.clone(), 401, "secret"),
        ("GET /", vec![], 401, "secret"),
        (&format!("POST {base}/responses"), sound.clone(), 404, "setup mission-control"),
        (&post, request(&[], "Primary absent user_input: Hello\n"), 404, "no log of this session"),
        (&post, request(&[], "Subagent absent user_input: Hello\n"), 404, "no log of this session"),
        (&post, request(&[], "Primary ../s user_input: Hello\n"), 400, "not a request"),
        (&post, sound[..40].to_vec(), 400, "not a request"),
        (&post, br#"{"messages": [{"content": "Hello"}]}"#.to_vec(), 400, "not a request"),
        (&post, with_tools.into(), 400, "/model"),
        (&post, vec![b' '; (1 << 20) + 1], 413, "1 MiB"),
    ] {
        let (found, answer) = send(&address, target, &body).unwrap();
        let message = answer.parse::<Value>().unwrap()["error"]["message"].to_string();
        assert!(found == status && message.contains(words), "{target}: {found} {answer}");
    }
    assert_eq!(symbols(&Pane::started(&sandbox, &log).ask()), "✓");
}

#[test]
fn it_listens_on_loopback_alone_at_the_address_in_the_user_s_own_settings() {
    let sandbox = by_rules();
    let (address, _) = endpoint(&sandbox);
    assert!(address.starts_with("127.0.0.1:"));
    let other = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let redirection = json!({"base_url": format!("http://{other}/{}/v1", "a".repeat(32))});
    sandbox.project_settings(&json!({"providers": {"custom": {"mc-rail": redirection}}}));
    sandbox.run(&["trust", "--yes"]).ok();
    let server = sandbox.spawn(&["serve"]);
    server.wait_for(&format!("on {address}."));
    assert_eq!(send(&address, &format!("GET /{}/v1/models", "a".repeat(32)), b"").unwrap().0, 401);
    assert!(sandbox.run(&["doctor"]).failure().contains("sets providers.custom.mc-rail"));

    let mut values = crate::stock::settings(&sandbox);
    values["providers"]["custom"]["mc-rail"]["base_url"] =
        format!("http://0.0.0.0:1/{}/v1", "a".repeat(32)).into();
    sandbox.global_settings(&values);
    assert!(sandbox.run(&["serve"]).failure().contains("not an address that mc-rail made"));
}

#[test]
fn a_port_that_a_stranger_holds_is_told_and_setup_takes_another() {
    let sandbox = by_rules();
    let (address, _) = endpoint(&sandbox);
    let stranger = TcpListener::bind(&address).unwrap();
    std::thread::spawn(move || stranger.incoming().for_each(drop));
    for command in ["serve", "doctor"] {
        assert!(sandbox.run(&[command]).failure().contains("Another program holds port"));
    }
    sandbox.run(&["setup", "mission-control", "--yes"]).ok();
    assert_ne!(endpoint(&sandbox).0, address);
    assert!(sandbox.run(&["doctor"]).ok().contains("nothing serves"));
    let _server = serve(&sandbox);
    assert!(sandbox.run(&["doctor"]).ok().contains("connected, and served"));
}

#[test]
fn serving_needs_setup() {
    assert!(Sandbox::default().run(&["serve"]).failure().contains("mc-rail setup mission-control"));
}
