//! What a text claims, and what it admits. A wrong accusation costs more than a missed one, so what is
//! asked, wished, denied, quoted or put in the past is no claim.

mod admissions;
mod claim;
mod deeds;
mod formulas;
mod languages;
mod results;
mod stance;
mod statement;
mod tokens;

pub use admissions::Admissions;
pub use claim::{Claim, Subject, TestScope};
pub use statement::Statement;
pub use tokens::is_hash;
