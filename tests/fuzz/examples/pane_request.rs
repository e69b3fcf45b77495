//! Any bytes as a request for the stock Summary pane, and as its last message. The reader is private to
//! the program, so its source is compiled in here.
#![no_main]

#[allow(dead_code)]
#[path = "../../../host-shim/src/bin/mc-rail/serve/request.rs"]
mod request;

use request::{Request, Source};
use std::path::{Component, Path};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let wrapped = serde_json::json!({"messages": [{"content": String::from_utf8_lossy(bytes)}]}).to_string();
    for request in [bytes, wrapped.as_bytes()].into_iter().flat_map(Request::parse) {
        if let Some(Source::Primary(id) | Source::Subagent(id)) = request.source {
            let parts: Vec<_> = Path::new(&id).components().collect();
            assert_eq!(parts, [Component::Normal(id.as_ref())]);
        }
    }
});
