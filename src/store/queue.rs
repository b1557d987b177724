//! Hands the listed files to the threads that read them.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::listing::{Job, Lister, Selection};
use super::{Omissions, Root};

/// Opening a folder takes as long as reading a few files, and this many keep the other threads busy
/// meanwhile. Each may hold a folder open.
const LISTED_AHEAD: usize = 16;

pub struct Queue<'a> {
    lister: Mutex<Lister<'a>>,
    listed: Mutex<VecDeque<Job>>,
}

impl<'a> Queue<'a> {
    pub fn new(roots: Vec<Root>, selection: Selection<'a>) -> Self {
        Self { lister: Mutex::new(Lister::new(roots, selection)), listed: Mutex::default() }
    }

    /// A thread waits for the one that is listing only if there is nothing to read.
    pub fn next(&self) -> Option<Job> {
        let (job, left) = {
            let mut listed = lock(&self.listed);
            (listed.pop_front(), listed.len())
        };
        let mut lister = match job {
            None => lock(&self.lister),
            Some(_) if left >= LISTED_AHEAD => return job,
            Some(_) => match self.lister.try_lock() {
                Ok(lister) => lister,
                Err(_) => return job,
            },
        };
        let more: Vec<_> = lister.by_ref().take(LISTED_AHEAD).collect();
        let mut listed = lock(&self.listed);
        listed.extend(more);
        job.or_else(|| listed.pop_front())
    }

    /// What was left out or could not be listed.
    pub fn into_omissions(self) -> Omissions {
        self.lister.into_inner().unwrap_or_else(PoisonError::into_inner).omissions
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
