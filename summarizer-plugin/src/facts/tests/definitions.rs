//! Which tests an edit adds, removes or switches off, by the lines that it changed.

use log_text::excerpt;
use plugin_api::TEXT_LEFT_OUT;

const MAX_TESTS: usize = 64;
const NAME_CHARACTERS: usize = 70;
/// The word before a function's name.
const KEYWORDS: &[&str] = &["func", "def", "fn", "void", "fun", "function", "Task"];
/// These make the next function a test, whatever its name.
const TEST_MARKS: &[&str] =
    &["#[test", "#[tokio::test", "#[rstest", "@Test", "@ParameterizedTest", "[Fact", "[Theory", "[Test"];
/// These switch the next test off on any machine. What depends on a condition may still run.
#[rustfmt::skip]
const SKIP_MARKS: &[&str] = &[
    "#[ignore", "@pytest.mark.skip", "@pytest.mark.xfail", "@unittest.skip", "@unittest.expectedFailure", "@Disabled",
    "@Ignore", "[Ignore",
];
/// The calls that take a test's name as text, and whether it then runs.
#[rustfmt::skip]
const CALLS: &[(&str, bool)] = &[
    ("it", true), ("test", true), ("it.only", true), ("test.only", true), ("Deno.test", true), ("@test", true),
    ("it.skip", false), ("test.skip", false), ("it.todo", false), ("test.todo", false), ("test.fixme", false),
    ("xit", false), ("xtest", false),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// New, or switched on again.
    Added,
    Skipped,
    Removed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EditedTest {
    /// Empty for a skip whose function the lines do not show.
    pub name: String,
    pub fate: Fate,
}

/// `None` if the diff is not whole.
pub fn edited_tests(diff: &str) -> Option<Vec<EditedTest>> {
    if diff.contains(TEXT_LEFT_OUT) {
        return None;
    }
    let (before, after) = (defined(diff, '-'), defined(diff, '+'));
    let is_among = |tests: &[Definition], name: &str| tests.iter().any(|test| test.name == name);
    let gone = before.iter().filter(|old| !is_among(&after, old.name)).map(|old| match old.name {
        "" => (old.name, Fate::Added),
        name => (name, Fate::Removed),
    });
    let new = after.iter().filter(|new| !before.contains(new));
    let new = new.map(|new| (new.name, if new.runs { Fate::Added } else { Fate::Skipped }));
    let edited =
        gone.chain(new).map(|(name, fate)| EditedTest { name: excerpt(name, NAME_CHARACTERS), fate });
    Some(edited.take(MAX_TESTS).collect())
}

#[derive(PartialEq)]
struct Definition<'a> {
    name: &'a str,
    runs: bool,
}

/// The tests on one side of a diff: in its context, and in the lines with this sign.
fn defined(diff: &str, sign: char) -> Vec<Definition<'_>> {
    let mut tests: Vec<Definition> = Vec::new();
    let (mut is_marked, mut is_off, mut is_inside) = (false, false, false);
    for line in diff.lines() {
        // A hunk's heading may end in the line that opens its function.
        let heading = line.strip_prefix("@@").map(|rest| rest.rsplit("@@").next().unwrap_or_default().trim());
        let Some(line) = heading.or(line.strip_prefix([sign, ' '])) else { continue };
        if heading.is_some() {
            (is_marked, is_off, is_inside) = (false, false, false);
        }
        let code = line.trim_start();
        if TEST_MARKS.iter().any(|mark| code.starts_with(mark)) {
            is_marked = true;
        } else if SKIP_MARKS.iter().any(|mark| is_word_at_start(code, mark)) {
            (is_marked, is_off) = (true, true);
        } else if line.starts_with("\tt.Skip") {
            // gofmt indents by tabs, so this one is under no condition.
            match tests.last_mut().filter(|_| is_inside) {
                Some(test) => test.runs = false,
                None => tests.push(Definition { name: "", runs: false }),
            }
        } else if let Some(test) = called(code) {
            tests.push(test);
        } else if let Some(name) = function(code) {
            is_inside = is_marked || name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("test"));
            tests.extend(is_inside.then_some(Definition { name, runs: !is_off }));
            (is_marked, is_off) = (false, false);
        }
    }
    tests
}

fn is_word_at_start(code: &str, word: &str) -> bool {
    code.strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// `it("adds up", …`, or without brackets.
fn called(code: &str) -> Option<Definition<'_>> {
    let (call, rest) = code.split_once(['(', ' '])?;
    let (_, runs) = CALLS.iter().find(|(known, _)| *known == call)?;
    let quote = rest.chars().next().filter(|quote| matches!(quote, '"' | '\'' | '`'))?;
    let (name, _) = rest[1..].split_once(quote).filter(|(name, _)| !name.is_empty())?;
    Some(Definition { name, runs: *runs })
}

/// The name of the function that the line defines.
fn function(code: &str) -> Option<&str> {
    let method = code.strip_prefix("func (").and_then(|rest| rest.split_once(") "));
    let (head, _) = method.map_or(code, |(_, rest)| rest).split_once('(')?;
    let (words, name) = head.rsplit_once(' ').unwrap_or(("", head));
    let is_plain = |text: &str| text.chars().all(|letter| letter.is_alphanumeric() || "_ ".contains(letter));
    let has_keyword = method.is_some() || KEYWORDS.contains(&words.rsplit(' ').next()?);
    (has_keyword && !name.is_empty() && is_plain(head)).then_some(name)
}
