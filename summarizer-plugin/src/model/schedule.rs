//! When the next request is due.

use crate::wording::Urgency;
use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use std::time::Duration;
use tokio::time::Instant;

const RESULT_WAIT: Duration = Duration::from_secs(4);
const CHANGE_WAIT: Duration = Duration::from_secs(30);
const SPACING: Duration = Duration::from_secs(3);
/// How long a run of faults is borne. Waits of 1, 2, 4 … 64 seconds just exceed it.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Default)]
pub struct Schedule {
    /// When what is waiting should leave, spacing aside.
    deadline: Option<Instant>,
    turn_ended: bool,
    last_sent: Option<Instant>,
    retry_at: Option<Instant>,
    /// Since when requests have been failing, and the waits to come.
    trouble: Option<(Instant, ExponentialBackoff)>,
}

impl Schedule {
    pub fn note(&mut self, urgency: Urgency) {
        let wait = match urgency {
            Urgency::Context => return,
            Urgency::Change => CHANGE_WAIT,
            Urgency::Result => RESULT_WAIT,
            Urgency::TurnEnd => Duration::ZERO,
        };
        let deadline = Instant::now() + wait;
        self.deadline = Some(self.deadline.map_or(deadline, |earlier| earlier.min(deadline)));
        self.turn_ended |= urgency == Urgency::TurnEnd;
    }

    pub fn hurry(&mut self) {
        self.deadline = self.deadline.map(|deadline| deadline.min(Instant::now()));
    }

    pub fn due_at(&self) -> Option<Instant> {
        let spaced = self.last_sent.filter(|_| !self.turn_ended).map(|sent| sent + SPACING);
        self.retry_at
            .or_else(|| self.deadline.map(|deadline| spaced.map_or(deadline, |spaced| spaced.max(deadline))))
    }

    pub fn sent(&mut self) {
        *self =
            Schedule { last_sent: Some(Instant::now()), trouble: self.trouble.take(), ..Schedule::default() };
    }

    pub fn succeeded(&mut self) {
        self.trouble = None;
    }

    /// Plans another try and returns the wait, or `None` when patience has run out.
    pub fn back_off(&mut self, at_least: Duration) -> Option<Duration> {
        let now = Instant::now();
        let waits = || {
            ExponentialBuilder::new()
                .with_min_delay(Duration::from_secs(1))
                .without_max_delay()
                .without_max_times()
                .build()
        };
        let (since, waits) = self.trouble.get_or_insert_with(|| (now, waits()));
        let wait = waits.next().filter(|_| now - *since < PATIENCE)?.max(at_least);
        self.retry_at = Some(now + wait);
        Some(wait)
    }

    /// Spacing outlives a stop, so that toggling cannot flood the provider.
    pub fn reset(&mut self) {
        *self = Schedule { last_sent: self.last_sent, ..Schedule::default() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::time::advance;

    fn seconds_left(schedule: &Schedule) -> Option<u64> {
        schedule.due_at().map(|due| (due - Instant::now()).as_secs())
    }

    #[tokio::test(start_paused = true)]
    async fn the_most_urgent_fact_sets_the_time_and_later_ones_never_delay_it() {
        let mut schedule = Schedule::default();
        schedule.note(Urgency::Context);
        schedule.hurry();
        assert_eq!(seconds_left(&schedule), None);
        for (urgency, left) in [
            (Urgency::Change, 30),
            (Urgency::Change, 29),
            (Urgency::Result, 4),
            (Urgency::Result, 3),
            (Urgency::TurnEnd, 0),
        ] {
            schedule.note(urgency);
            assert_eq!(seconds_left(&schedule), Some(left));
            advance(Duration::from_secs(1)).await;
        }
    }

    #[tokio::test(start_paused = true)]
    async fn only_the_end_of_a_turn_ignores_spacing() {
        let mut schedule = Schedule::default();
        schedule.sent();
        schedule.reset();
        schedule.note(Urgency::Change);
        schedule.hurry();
        assert_eq!(seconds_left(&schedule), Some(3));
        schedule.note(Urgency::TurnEnd);
        assert_eq!(seconds_left(&schedule), Some(0));
        schedule.sent();
        assert_eq!(seconds_left(&schedule), None);
    }

    #[tokio::test(start_paused = true)]
    async fn waits_double_for_two_minutes_and_nothing_cuts_them_short() {
        let (mut schedule, mut waits) = (Schedule::default(), Vec::new());
        while let Some(wait) = schedule.back_off(Duration::ZERO) {
            schedule.note(Urgency::TurnEnd);
            schedule.hurry();
            waits.extend(seconds_left(&schedule));
            advance(wait).await;
            schedule.sent();
        }
        assert_eq!(waits, [1, 2, 4, 8, 16, 32, 64]);
        schedule.succeeded();
        assert_eq!(schedule.back_off(Duration::ZERO), Some(Duration::from_secs(1)));
        assert_eq!(schedule.back_off(Duration::from_secs(45)), Some(Duration::from_secs(45)));
    }
}
