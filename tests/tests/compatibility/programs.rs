//! Rust programs that were written, or compiled, against the first release.

use crate::first_layout;
use host_shim::plugins::Library;
use mc_rail_tests::artifacts;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use plugin_api::abi::McPlugin;
use plugin_api::glue::Table;
use plugin_api::{Event, Flow, Host, Plugin, Range, Session, Settings, View};

struct Idle;

impl Plugin for Idle {
    fn create(_: Host, _: Session, _: Settings) -> Self {
        Idle
    }

    fn observe(&mut self, _: Event) -> Flow {
        Flow::Taken
    }

    fn render(&mut self, range: Range) -> View {
        View::of(&[], range)
    }
}

#[test]
#[allow(deprecated)]
fn the_host_accepts_the_layout_that_a_compiled_plugin_describes() {
    extern "C" fn entry() -> *const McPlugin {
        static TODAYS: Table = Table::of::<Idle>("1.0.0\0", "\0");
        let rust_layout = std::ptr::from_ref(first_layout::LAYOUT).cast();
        Box::leak(Box::new(McPlugin {
            struct_size: 16 + 9 * size_of::<usize>() as u32,
            rust_layout,
            ..*TODAYS.get()
        }))
    }
    Library::linked("first", entry).unwrap();
}

#[test]
fn a_plugin_written_then_works() {
    let (sandbox, plugin) = (Sandbox::default(), artifacts::example_library("first_commits"));
    let plugin = plugin.to_str().unwrap();
    Log::new(&sandbox, "s").user("Work").commit("39e420b", "Fix the total");
    let entries = sandbox.run(&["summarize", "s", "--format", "json", "--plugin", plugin]).texts();
    assert_eq!(entries, ["39e420b Fix the total"]);
    sandbox.run(&["plugin", "check", plugin]).ok();
}

#[test]
fn an_embedder_written_then_works() {
    let (sandbox, plugin) = (Sandbox::default(), artifacts::summarizer());
    let mut terminal =
        Terminal::program(&sandbox, &artifacts::example("first_embed"), &[plugin.to_str().unwrap()], 60, 24);
    terminal.wait_for("Commit whenever I press p");
    terminal.press("p").press(key::ALT_2).wait_in("Summary", "Save the work");
    terminal.press("q");
    assert_eq!(terminal.wait_exit(), 0);
}
