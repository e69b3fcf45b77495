//! Paths as text. They name files on the machine that wrote the log, so the disk is never asked.

/// `path` made absolute against `base` if it can be, without `.` and `..`.
pub fn resolve(base: &str, path: &str) -> String {
    if path.strip_prefix('/').is_some_and(is_normal) {
        return path.to_owned();
    }
    if is_normal(path) && !path.starts_with('~') && base.strip_prefix('/').is_some_and(is_normal) {
        return [base, "/", path].concat();
    }
    let joined = match (path.strip_prefix("~/"), home_of(base)) {
        (Some(rest), Some(home)) => format!("{home}/{rest}"),
        _ if base.is_empty() || path.starts_with(['/', '~']) => path.to_owned(),
        _ => format!("{base}/{path}"),
    };
    let absolute = joined.starts_with('/');
    let mut parts: Vec<&str> = Vec::new();
    for part in joined.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            ".." if absolute => {}
            _ => parts.push(part),
        }
    }
    format!("{}{}", if absolute { "/" } else { "" }, parts.join("/"))
}

fn is_normal(relative: &str) -> bool {
    relative.as_bytes().split(|byte| *byte == b'/').all(|part| !matches!(part, b"" | b"." | b".."))
}

/// Relative to `root` when inside it, else absolute.
pub fn display(root: &str, path: &str) -> String {
    let mut path = resolve(root, path);
    let inside = path.strip_prefix(root.trim_end_matches('/')).and_then(|rest| rest.strip_prefix('/'));
    if let Some(rest) = inside.filter(|rest| !root.is_empty() && !rest.is_empty()) {
        path.drain(..path.len() - rest.len());
    }
    path
}

/// The home folder that a directory lies in, by the usual layouts.
fn home_of(directory: &str) -> Option<&str> {
    if directory == "/root" || directory.starts_with("/root/") {
        return Some("/root");
    }
    let rest = directory.strip_prefix("/home/").or(directory.strip_prefix("/Users/"))?;
    Some(&directory[..directory.len() - rest.len() + rest.find('/').unwrap_or(rest.len())])
}

/// Whether an id from a log is safe as a file name.
pub fn is_plain_id(id: &str) -> bool {
    (1..=64).contains(&id.len()) && id.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-' || b == b'_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_normalized_and_relative_only_inside_the_root() {
        for (path, shown) in [
            ("./src/../src//a.rs", "src/a.rs"),
            ("/home/ana/app/a.rs", "a.rs"),
            ("/home/ana/app-old/a.rs", "/home/ana/app-old/a.rs"),
            ("../../../../etc/hosts", "/etc/hosts"),
            ("~/.profile", "/home/ana/.profile"),
        ] {
            assert_eq!(display("/home/ana/app", path), shown);
        }
        assert_eq!(display("", "/etc/hosts"), "/etc/hosts");
        assert_eq!(display("", "a/../../b"), "../b");
    }
}
