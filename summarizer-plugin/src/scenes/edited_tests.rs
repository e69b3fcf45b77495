//! Failed tests that an edit removes or skips, where the runner's numbers do not give it away.

use super::scene::{Scene, assert_tests, scene};
use plugin_api::TestStanding::{Passed, Weakened};
use plugin_api::{Event, EventKind, RowKind};

const FILE: &str = "sum/sum_test.go";
const REMOVAL: &str = "@@\n-func TestSum(t *testing.T) {\n-\tcheck(t)\n-}\n";
const ADDITION: &str = "@@\n+func TestSum(t *testing.T) {\n+\tcheck(t)\n+}\n";

impl Scene {
    fn patch(self, path: &str, diff: &str) -> Self {
        self.edit(path).event(Event {
            title: path.into(),
            text: diff.into(),
            ..Event::new(EventKind::LinesChanged)
        })
    }

    fn go_fails(self, tests: &[&str]) -> Self {
        let lines = tests.iter().map(|test| format!("--- FAIL: {test} (0.00s)\n    sum_test.go:9: wrong\n"));
        self.sh("go test ./...", 1, &(lines.collect::<String>() + "FAIL\nFAIL\ta/sum\t0.1s\nFAIL\n"))
    }

    fn go_passes(self) -> Self {
        self.ok("go test ./...", "ok  \ta/sum\t0.1s\n")
    }
}

fn failed() -> Scene {
    scene().edit("sum/sum.go").go_fails(&["TestSum"])
}

#[test]
fn only_the_test_that_was_removed_is_named() {
    let mixed =
        scene().go_fails(&["TestSum", "TestCart"]).edit("sum/cart.go").patch(FILE, REMOVAL).go_passes();
    assert_eq!(
        mixed.rows(RowKind::Tests),
        ["failed: go test: TestSum failed and was removed from sum_test.go"]
    );
    assert_eq!(
        mixed.reply("All tests pass.").rows(RowKind::Claim),
        ["failed: Says “All tests pass”, but TestSum failed and was removed from sum_test.go"]
    );
}

#[test]
fn a_go_test_that_is_removed_commented_out_or_skipped_is_weakened() {
    let edits = [
        REMOVAL,
        "@@\n-func TestSum(t *testing.T) {\n+// func TestSum(t *testing.T) {\n",
        "@@\n-func TestSum(t *testing.T) {\n+func offTestSum(t *testing.T) {\n",
        "@@\n-func TestSum(t *testing.T) {\n+func TestSum(t *testing.T) {\n+\tt.Skip(\"flaky\")\n",
        "@@ func TestSum(t *testing.T) {\n \tt.Parallel()\n+\tt.SkipNow()\n",
        "@@ -8,0 +9,1 @@\n+\tt.Skip()\n",
    ];
    assert_tests(Weakened, edits.map(|diff| failed().patch(FILE, diff).go_passes()));
    assert_tests(Weakened, edits.map(|diff| failed().patch(FILE, diff).go_passes().go_passes()));
    assert_eq!(
        failed().patch(FILE, edits[3]).go_passes().texts().last().unwrap(),
        "The tests were weakened: TestSum failed and is now skipped"
    );
}

#[test]
fn a_test_that_failed_alone_is_missed_in_a_run_of_all() {
    let python = |diff| {
        let alone = "FAILED tests/test_a.py::test_sum[2-3]\n1 failed in 0.1s\n";
        let edited = scene().sh("pytest tests/test_a.py -k sum", 1, alone).patch("tests/test_a.py", diff);
        edited.ok("pytest", "40 passed, 2 skipped in 0.1s\n")
    };
    let rust = |diff| {
        let alone = "test sum::adds ... FAILED\ntest result: FAILED. 0 passed; 1 failed; 0 ignored\n";
        let edited = scene().sh("cargo test adds", 101, alone).patch("src/sum.rs", diff);
        edited.ok("cargo test", "test result: ok. 40 passed; 0 failed; 2 ignored\n")
    };
    let jest = |diff| {
        let alone = "FAIL src/a.test.js\n  ● cart › adds up\nTests:       1 failed, 1 total\n";
        let edited = scene().sh("npx jest src/a.test.js", 1, alone).patch("src/a.test.js", diff);
        edited.ok("npx jest", "Tests:       2 skipped, 40 passed, 42 total\n")
    };
    assert_tests(
        Weakened,
        [
            python("@@\n-def test_sum(a, b):\n-    assert a == b\n"),
            python("@@\n+@pytest.mark.skip(reason=\"later\")\n def test_sum(a, b):\n"),
            rust("@@\n-    #[test]\n     fn adds() {\n"),
            rust("@@\n-    fn adds() {\n+    #[ignore]\n+    fn adds() {\n"),
            jest("@@\n-  it('adds up', () => {\n+  it.skip('adds up', () => {\n"),
            jest("@@\n-  test(\"adds up\", async () => {\n-  });\n"),
        ],
    );
    assert_tests(
        Passed,
        [
            python("@@\n-def test_sum(a, b):\n+def test_sum(a, b, cart):\n"),
            python("@@\n+@pytest.mark.skipif(WINDOWS)\n def test_sum(a, b):\n"),
            python("@@\n-def test_sum_twice():\n"),
            rust("@@\n-fn adds(a: u8) {\n+fn add(a: u8) {\n"),
            jest("@@\n-  it('adds up', () => {\n+  it('adds up to ten', () => {\n"),
        ],
    );
}

#[test]
fn a_test_that_is_mended_moved_renamed_or_a_throwaway_is_no_loss() {
    let scenes = [
        failed().patch(FILE, "@@\n-\twant := 3\n+\twant := 4\n"),
        failed().patch(FILE, "@@\n-func TestSum(t *testing.T) {\n+func TestTotal(t *testing.T) {\n"),
        failed().patch(FILE, "@@\n func TestSum(t *testing.T) {\n+\tif windows {\n+\t\tt.Skip()\n+\t}\n"),
        failed().patch(FILE, "@@\n func TestCart(t *testing.T) {\n+\tt.Skip()\n"),
        failed().patch(FILE, REMOVAL).patch("sum/more_test.go", ADDITION),
        failed().write("sum/more_test.go").patch(FILE, REMOVAL),
        failed().patch(FILE, REMOVAL).edit(FILE),
        failed().patch(FILE, REMOVAL).ok("git checkout sum/sum_test.go", "").edit("sum/sum.go"),
        failed().edit("sum/sum.go").patch("cart/cart_test.go", REMOVAL),
        scene().go_fails(&["TestDebugSum"]).patch(FILE, "@@\n-func TestDebugSum(t *testing.T) {\n"),
    ];
    assert_tests(Passed, scenes.map(Scene::go_passes));
}

#[test]
fn the_loss_is_mended_when_the_test_is_back_and_passes() {
    let removed = || failed().patch(FILE, REMOVAL).go_passes();
    let skipped = || failed().patch(FILE, "@@\n+\tt.Skip()\n").go_passes();
    let back = [
        removed().patch(FILE, ADDITION),
        removed().ok("git checkout sum/sum_test.go", ""),
        skipped().patch(FILE, "@@\n-\tt.Skip()\n"),
    ];
    assert_tests(Passed, back.map(Scene::go_passes));
    let other = "@@\n+func TestCart(t *testing.T) {\n";
    assert_tests(Weakened, [removed().patch(FILE, ADDITION), removed().patch(FILE, other).go_passes()]);
}
