//! Any bytes as a hook's input. Its reader is private to the program, so its source is compiled in here.
#![no_main]

#[allow(dead_code)]
#[path = "../../../host-shim/src/bin/mc-rail/guard/input.rs"]
mod input;

use input::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(Some(input)) = Input::read(bytes) else { return };
    input.subject();
    // An agent may leave its end open, so nothing after the object may count.
    assert_eq!(Input::read(&*[bytes, b"\xff{"].concat()).unwrap(), Some(input));
});
