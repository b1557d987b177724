//! `licit fetch`: downloads what the lockfiles need and the machine lacks. No other code uses the network.

mod client;
mod http;
mod keep;
mod session;
mod trust;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use self::session::Session;
use crate::audit::{self, Request};
use crate::ecosystem::model::fetching::{Miss, Want};
use crate::inventory::Stock;

pub struct Limits {
    /// How many requests run at once.
    pub requests: usize,
    pub file_mib: u64,
}

#[derive(Default)]
pub struct Outcome {
    pub fetched: usize,
    pub found: usize,
    pub missed: Vec<Missed>,
    /// What could not be read in the PATHs.
    pub unread: Vec<String>,
}

pub struct Missed {
    /// The lockfile and the package.
    pub subject: String,
    pub miss: Miss,
}

/// `progress` is told how many files are done, and how many are known to be needed.
pub fn run(
    request: &Request,
    limits: &Limits,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Outcome, String> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(limits.requests).build();
    let threads =
        threads.map_err(|error| format!("cannot start the threads: {error}; lower --jobs"))?;
    let (session, done) = (Session::new(request, limits), AtomicUsize::new(0));
    audit::with_tree(request, |tree, failures| {
        let (mut stock, mut outcome) = (Stock::new(tree, &request.narrowing), Outcome::default());
        let mut fetch_all = |wants: &[Want]| {
            let needed = done.load(Ordering::Relaxed) + wants.len();
            let fetch = |want: &Want| {
                let miss = keep::fetch(want, &session).err();
                progress(done.fetch_add(1, Ordering::Relaxed) + 1, needed);
                let subject = format!("{}: {}", want.lock.path, want.entry.label("@"));
                miss.map(|miss| Missed { subject, miss })
            };
            let missed: Vec<_> =
                threads.install(|| wants.par_iter().with_max_len(1).filter_map(fetch).collect());
            outcome.fetched += wants.len() - missed.len();
            outcome.missed.extend(missed);
        };
        while stock.round(&mut fetch_all)? {}
        let unread = failures.iter().map(|it| format!("{}: {}", it.path, it.message));
        Ok(Outcome {
            found: stock.found.len(),
            unread: unread.chain(stock.unread).collect(),
            ..outcome
        })
    })
}
