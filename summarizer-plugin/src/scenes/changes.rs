//! Files that a shell command plainly changes.

use super::scene::*;

#[track_caller]
fn assert_changes(cases: &[(&str, &str)]) {
    assert_commands(&Vec::from_iter(cases.iter().map(|(command, wanted)| (*command, 0, "", *wanted))));
}

#[test]
fn each_plain_way_to_change_a_file_is_told() {
    assert_changes(&[
        ("cat > a.py <<'END'\nx > y\nEND", "Wrote a.py"),
        ("echo x >> a.py; echo y | tee b.py", "Edited a.py; wrote b.py"),
        ("cd web && sed -i 's/a/b/' a.js ../b.js", "Edited web/a.js and b.js"),
        ("sed -i '' -e 's/a/b/' a.py; perl -0pi -e 's/a/b/' b.py", "Edited a.py and b.py"),
        ("for f in a b; do sed -i s/x/y/ $f.py; done", "Edited a.py and b.py"),
        ("grep -rl x . | xargs sed -i s/x/y/", "Changed files with xargs"),
        ("rm a.py; git rm -r old", "Deleted a.py and old"),
        ("git mv a.py src/; cp b.py c.py", "Wrote c.py; moved a.py to src/a.py"),
        ("git apply <<'END'\n--- a/a.py\n+++ b/a.py\nEND", "Edited a.py"),
        ("git restore a.py", "Restored a.py"),
        (
            "gawk -i inplace '{print}' a.py; yq -i '.a = 1' b.yml; truncate -s 0 c.py",
            "Edited a.py, b.yml and c.py",
        ),
        ("curl -s -o a.js https://example.org/a; install -m 644 b.py c.py", "Wrote a.js and c.py"),
        ("find src -name a.py -delete", "Deleted src/a.py"),
        ("ast-grep -p a -r b -U", "Changed files with ast-grep"),
        ("python3 -c \"shutil.copy('a.py', 'b.py')\"", "Edited b.py"),
        (
            "python3 - <<'END'\nfor name in ['a.py', 'b.py']:\n    p = Path(name)\n    p.write_text('')\nEND",
            "Edited a.py and b.py",
        ),
        ("python3 -c \"open('a.py', 'w').write('')\"", "Edited a.py"),
        ("node -e \"const f = 'a.js'; fs.writeFileSync(f, '')\"", "Edited a.js"),
    ]);
}

#[test]
fn litter_readings_and_changes_that_failed_are_not() {
    assert_changes(&[
        ("ls > /tmp/list; git diff > fix.patch; echo x > /dev/null; cp a.py a.py.bak", ""),
        ("rm -rf node_modules dist __pycache__ $DIR; rm server", ""),
        ("sed -n 1,5p a.py; python3 -c \"print(open('a.py').read())\"", ""),
        ("cd \"$(mktemp -d)\" && echo x > a.py", ""),
        ("git restore --staged a.py; git apply --check fix.patch", ""),
    ]);
    assert_commands(&[
        ("rm a.py", 1, "rm: cannot remove 'a.py': No such file or directory\n", ""),
        ("sed -i s/a/b/ a.py; ls", 0, "sed: can't read a.py\n", ""),
        ("pytest && rm a.py", 1, FAIL, "Tests fail: test_sum (1 of 3)"),
    ]);
}
