//! Which files can change what a test does.

const PROSE_ENDINGS: &[&str] =
    &["md", "mdx", "markdown", "rst", "adoc", "asciidoc", "org", "rtf", "pdf", "log"];
const PICTURE_ENDINGS: &[&str] = &["png", "jpg", "jpeg", "gif", "svg", "webp", "ico"];
const PROSE_NAMES: &[&str] = &[
    "readme",
    "changelog",
    "changes",
    "license",
    "licence",
    "notice",
    "authors",
    "contributors",
    "news",
    "todo",
    "notes",
    "codeowners",
];
/// Read by git, editors and agents, never by the program.
const TOOL_FILES: &[&str] = &[".gitignore", ".gitattributes", ".editorconfig", ".mailmap"];
const TOOL_FOLDERS: &[&str] =
    &[".git", ".github", ".claude", ".codex", ".cursor", ".gemini", ".magi-code", ".pi", ".vscode", ".idea"];
const TEST_DATA_FOLDERS: &[&str] =
    &["testdata", "fixtures", "__fixtures__", "snapshots", "__snapshots__", "golden"];

/// Whether a change to this file, given by its path within the project, can make a test result stale.
pub fn is_code(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is_under = |known: &[&str]| folders.split('/').any(|folder| known.contains(&folder));
    let name = name.to_ascii_lowercase();
    let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_prose = PROSE_ENDINGS.contains(&ending)
        || PICTURE_ENDINGS.contains(&ending)
        || matches!(ending, "" | "txt") && (PROSE_NAMES.contains(&stem) || is_under(&["doc", "docs"]));
    is_under(TEST_DATA_FOLDERS) || !(is_prose || TOOL_FILES.contains(&&*name) || is_under(TOOL_FOLDERS))
}

#[cfg(test)]
mod tests {
    use super::is_code;

    #[test]
    fn prose_and_tool_settings_are_no_code_unless_tests_read_them() {
        for path in ["README.md", "LICENSE", "docs/notes.txt", ".gitignore", ".github/workflows/ci.yml"] {
            assert!(!is_code(path), "{path}");
        }
        for path in ["src/notes.py", "requirements.txt", "Makefile", "tests/fixtures/page.md", "docs/conf.py"]
        {
            assert!(is_code(path), "{path}");
        }
    }
}
