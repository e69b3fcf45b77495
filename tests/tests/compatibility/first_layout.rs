//! The hook blocks as abi_stable described them to a plugin of the first release. Never edit it.

use abi_stable::{StableAbi, library::AbiHeader, type_layout::TypeLayout};
use std::ffi::c_char;

// The derive records the package that it is compiled in, and the host compares that too.
macro_rules! env {
    ("CARGO_PKG_NAME") => {
        "plugin-api"
    };
    ("CARGO_PKG_VERSION") => {
        "1.0.0"
    };
}

#[repr(C)]
pub struct RustLayout {
    header: AbiHeader,
    block_count: usize,
    blocks: *const &'static TypeLayout,
}

const BLOCKS: &[&TypeLayout] = &[McHooksV1::LAYOUT, McHooksV2::LAYOUT];
pub const LAYOUT: &RustLayout =
    &RustLayout { header: AbiHeader::VALUE, block_count: 2, blocks: BLOCKS.as_ptr() };

#[repr(C)]
#[derive(StableAbi)]
struct McStr {
    ptr: *const u8,
    len: usize,
}

#[repr(C)]
#[derive(StableAbi)]
struct McFile {
    action: u32,
    path: McStr,
    moved_to: McStr,
}

#[repr(C)]
#[derive(StableAbi)]
struct McLocation {
    source: McStr,
    part: u32,
    line: u64,
}

#[repr(C)]
#[derive(StableAbi)]
struct McEvent {
    kind: u32,
    outcome: u32,
    location: McLocation,
    position: u64,
    time_ms: i64,
    text: McStr,
    title: McStr,
    tool_kind: u32,
    tool: McStr,
    call_id: McStr,
    command: McStr,
    has_exit_code: u32,
    exit_code: i32,
    files: *const McFile,
    file_count: usize,
    child: McStr,
}

#[repr(C)]
#[derive(StableAbi)]
struct McStatus {
    state: u32,
    settled: u32,
    retry_at_ms: i64,
    error: McStr,
    notice: McStr,
    engine: McStr,
    requests: u64,
    tokens: u64,
    entry_count: u64,
    tests: u32,
    changed_since_tests: u32,
    tests_text: McStr,
}

#[repr(C)]
#[derive(StableAbi)]
struct McEntry {
    number: u64,
    kind: u32,
    time_ms: i64,
    source: McStr,
    text: McStr,
    evidence: *const McLocation,
    evidence_count: usize,
}

#[repr(C)]
#[derive(StableAbi)]
struct McDetail {
    label: McStr,
    value: McStr,
    origin: McStr,
}

#[repr(C)]
#[derive(StableAbi)]
struct McCanvas {
    context: *mut (),
    first_entry: u64,
    max_entries: u64,
    status: unsafe extern "C" fn(context: *mut (), status: *const McStatus),
    entry: unsafe extern "C" fn(context: *mut (), entry: *const McEntry),
    detail: unsafe extern "C" fn(context: *mut (), detail: *const McDetail),
}

#[repr(C)]
#[derive(StableAbi)]
struct McHost {
    struct_size: u32,
    context: *mut (),
    request_render: unsafe extern "C" fn(context: *mut ()),
    request_replay: unsafe extern "C" fn(context: *mut ()),
    report_failure: unsafe extern "C" fn(context: *mut (), reason: McStr),
}

#[repr(C)]
#[derive(StableAbi)]
struct McSession {
    id: McStr,
    agent: McStr,
    directory: McStr,
    home: McStr,
    storage: McStr,
}

#[repr(C)]
#[derive(StableAbi)]
struct McSettings {
    json: McStr,
    origins: McStr,
    problem: McStr,
    active_provider: McStr,
    active_model: McStr,
    active_reasoning: McStr,
}

#[repr(C)]
#[derive(StableAbi)]
struct McHooksV1 {
    version: *const c_char,
    description: *const c_char,
    create: Option<
        unsafe extern "C" fn(
            host: *const McHost,
            session: *const McSession,
            settings: *const McSettings,
        ) -> *mut (),
    >,
    destroy: Option<unsafe extern "C" fn(instance: *mut ())>,
    observe: Option<unsafe extern "C" fn(instance: *mut (), event: *const McEvent) -> i32>,
    start: Option<unsafe extern "C" fn(instance: *mut (), mode: u32) -> i32>,
    stop: Option<unsafe extern "C" fn(instance: *mut ()) -> i32>,
    render: Option<unsafe extern "C" fn(instance: *mut (), canvas: *const McCanvas) -> i32>,
}

#[repr(C)]
#[derive(StableAbi)]
struct McHooksV2 {
    configure: Option<unsafe extern "C" fn(instance: *mut (), settings: *const McSettings) -> i32>,
}
