//! Any text as the reply that ends a turn whose tests fail, as the guard hands it over.
#![no_main]

use plugin_api::{RowKind, RowStatus, TestStanding};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|reply: &str| {
    let output = "FAILED tests/test_cart.py::test_total\n1 failed, 2 passed in 0.10s\n";
    let result =
        json!({"tool_name": "bash", "success": false, "metadata": {"exit_code": 1, "stdout": output}});
    let records = [
        ("user_input", json!({"text": "Mend the cart"})),
        ("tool_call", json!({"id": "1", "name": "bash", "arguments": {"command": "pytest"}})),
        ("tool_result", json!({"call_id": "1", "result": result})),
    ];
    let log = records.map(|(kind, payload)| {
        format!("{}\n", json!({"event_type": kind, "session_id": "fuzz", "cwd": "/work", "payload": payload}))
    });
    let claims = |reply: &str| {
        let brief = mc_rail_fuzz::brief(log.concat().as_bytes(), Some(reply)).unwrap();
        assert_eq!(brief.tests, TestStanding::Failed, "words changed where the tests stand");
        brief.rows.into_iter().filter(|row| row.kind == RowKind::Claim).collect::<Vec<_>>()
    };
    for claim in claims(reply) {
        assert!(matches!(claim.status, RowStatus::Failed | RowStatus::Unknown), "{claim:?}");
        assert!(!claim.evidence.is_empty(), "{claim:?}");
    }
    let fenced = claims(&format!("It printed:\n\n```\n{}\n```", reply.replace('`', "'")));
    assert!(fenced.is_empty(), "quoted output was taken for a claim: {fenced:?}");
});
