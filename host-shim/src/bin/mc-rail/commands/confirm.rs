use anyhow::ensure;
use std::io::{self, IsTerminal, Write};

/// Asks on the terminal. Anything but a yes is the error `otherwise`.
pub fn confirm(question: &str, otherwise: &str) -> anyhow::Result<()> {
    ensure!(io::stdin().is_terminal(), "{otherwise}, because there is no terminal to ask on. Add --yes.");
    write!(io::stderr(), "{question} [y/N] ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    ensure!(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"), "{otherwise}.");
    Ok(())
}
