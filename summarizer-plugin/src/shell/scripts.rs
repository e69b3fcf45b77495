//! The files that an inline program in Python, JavaScript, Ruby, Perl or PHP plainly writes.

use log_text::pattern;

const HINTS: &[&str] = &["write", "open(", "put_contents", "shutil.", "os.re", "unlink"];

/// Each file that the program writes, with `None` for one that it names in a way we cannot follow.
pub fn written_files(program: &str) -> Vec<Option<String>> {
    if !HINTS.iter().any(|hint| program.contains(hint)) {
        return Vec::new();
    }
    // Each alternative captures the expression that names the file.
    let writes = pattern!(
        r#"\bopen\(\s*([^,\n]+),\s*(?:mode\s*=\s*)?['"][wax]"#,
        r#"(\w+|Path\([^()\n]*\))\.(?:write_text\(|write_bytes\(|open\(\s*['"][wa])"#,
        r"(?:writeFile|appendFile|writeTextFile)(?:Sync)?\(\s*([^,\n]+),",
        r"\b(?:File\.write|Bun\.write|file_put_contents)\(\s*([^,\n]+),",
        r"\b(?:shutil\.(?:copy\w*|move)|os\.(?:rename|replace))\([^,\n]+,\s*([^,()\n]+)\)",
        r"\b(?:os\.(?:remove|unlink)|unlinkSync)\(\s*([^,()\n]+)\)",
    );
    let mut files = Vec::new();
    for write in writes.captures_iter(program) {
        let expression = write.iter().skip(1).flatten().next().map_or("", |found| found.as_str());
        let paths = paths_of(expression, &program[..write.get_match().start()]);
        let found: Vec<Option<String>> =
            if paths.is_empty() { vec![None] } else { paths.into_iter().map(Some).collect() };
        files.extend(found.into_iter().filter(|file| !files.contains(file)).collect::<Vec<_>>());
    }
    let is_experiment = ["/tmp", "tempfile", "tmpdir", "mkdtemp"].iter().any(|word| program.contains(word));
    files.retain(|file| file.is_some() || !is_experiment);
    files
}

/// The literals that an expression is, or that its variable was last given in `before`.
fn paths_of(expression: &str, before: &str) -> Vec<String> {
    let mut expression = expression;
    // As in `for name in [...]: path = Path(name)`.
    for _ in 0..3 {
        let inner = pattern!(r"^(?:pathlib\.)?Path\((.*)\)$").captures(expression.trim());
        let bare = inner.map_or(expression.trim(), |found| found.extract::<1>().1[0]);
        if pattern!(r#"\A[\[(]?(\s*['"][\w./@~ -]+['"][,\s\n]*|\n)+[\])]?\z"#).is_match(bare) {
            return bare.split(['\'', '"']).skip(1).step_by(2).map(str::to_owned).collect();
        }
        let bindings = pattern!(r"(\w+)(?:\s*=\s*|\s(?:in|of)\s)(\[[^\]]*\]|\([^)]*\)|[^;\n]+)");
        let latest = bindings
            .captures_iter(before)
            .map(|found| found.extract::<2>().1)
            .filter(|[name, _]| *name == bare);
        let Some([_, value]) = latest.last() else { break };
        expression = value.trim_end_matches(':');
    }
    Vec::new()
}
