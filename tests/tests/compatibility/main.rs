//! What the first release promised: its plugins, embedders and summary logs keep working.
//!
//! The modules named `first_*` are frozen. If one no longer compiles, mend the product.

mod first_layout;
#[rustfmt::skip]
mod first_public_items;
mod programs;
mod resuming;
