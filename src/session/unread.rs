//! Events that wait for a game which may never read them.

use std::collections::VecDeque;

pub(super) const MAX_UNREAD_EVENTS: usize = 4096;

/// The oldest make way.
pub(crate) struct Unread<T>(VecDeque<T>);

impl<T> Default for Unread<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Unread<T> {
    pub fn push(&mut self, event: T) {
        if self.0.len() == MAX_UNREAD_EVENTS {
            self.0.pop_front();
        }
        self.0.push_back(event);
    }

    pub fn pop(&mut self) -> Option<T> {
        self.0.pop_front()
    }

    pub fn newest(&self) -> Option<&T> {
        self.0.back()
    }
}
