use plugin_api::Location;

/// Room for the steps of one shell call.
pub const ORDERS_PER_EVENT: u64 = 1 << 20;

/// When something happened, and the record that shows it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moment {
    /// Greater for what came later, across all of a session's sources and within one command.
    pub order: u64,
    pub time_ms: i64,
    pub location: Location,
}
