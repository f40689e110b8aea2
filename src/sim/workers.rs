//! The threads that one world may use. Jobs write only their own rows, so who runs which job
//! changes nothing.

use crate::error::{Result, ensure};

const MAX_THREADS: usize = 64;

/// Below this many units, waking a thread costs more than it saves.
#[cfg(feature = "threads")]
const FEWEST_UNITS_TO_SHARE: usize = 512;

#[derive(Clone, Default)]
pub(super) struct Workers {
    #[cfg(feature = "threads")]
    pool: Option<std::sync::Arc<pool::Pool>>,
}

pub(crate) fn check_threads(threads: usize) -> Result<()> {
    let fine = (1..=MAX_THREADS).contains(&threads);
    ensure!(fine, InvalidArgument, "threads must be from 1 to {MAX_THREADS}, not {threads}");
    Ok(())
}

#[cfg(feature = "threads")]
impl Workers {
    pub fn new(threads: usize) -> Result<Self> {
        check_threads(threads)?;
        Ok(Self { pool: (threads > 1).then(|| pool::Pool::new(threads)).transpose()? })
    }

    pub fn for_units(&self, units: usize) -> Self {
        Self { pool: self.pool.clone().filter(|_| units >= FEWEST_UNITS_TO_SHARE) }
    }

    /// Runs `work`, inside which `share` spreads over these threads.
    pub fn run(&self, work: impl FnOnce() + Send) {
        match &self.pool {
            Some(pool) => pool.threads().install(work),
            None => work(),
        }
    }

    pub fn share<Job>(&self, jobs: impl Iterator<Item = Job> + Send, work: impl Fn(Job) + Sync) {
        match self.pool.as_ref().filter(|pool| pool.threads().current_thread_index().is_some()) {
            Some(pool) => {
                let jobs = std::sync::Mutex::new(jobs);
                let next = || jobs.lock().ok()?.next();
                let take_jobs = || std::iter::from_fn(next).for_each(&work);
                pool::fan_out(pool.threads().current_num_threads(), &take_jobs);
            }
            None => jobs.for_each(work),
        }
    }
}

/// Without the `threads` feature any count is accepted, and one thread does everything.
#[cfg(not(feature = "threads"))]
impl Workers {
    pub fn new(threads: usize) -> Result<Self> {
        check_threads(threads).map(|()| Self {})
    }

    pub fn for_units(&self, _units: usize) -> Self {
        Self {}
    }

    pub fn run(&self, work: impl FnOnce()) {
        work();
    }

    pub fn share<Job>(&self, jobs: impl Iterator<Item = Job>, work: impl Fn(Job)) {
        jobs.for_each(work);
    }
}

#[cfg(feature = "threads")]
mod pool {
    use std::sync::Arc;
    use std::thread::JoinHandle;

    use crate::error::{ErrorKind, Result};

    /// Rayon's own pool lets its threads linger, which would crash a game that then unloads the
    /// library. Fields drop in order: the pool tells them to stop, and then they are joined.
    pub struct Pool(rayon::ThreadPool, #[expect(dead_code, reason = "held to be dropped")] Joined);

    struct Joined(Vec<JoinHandle<()>>);

    impl Pool {
        pub fn new(threads: usize) -> Result<Arc<Self>> {
            let mut joined = Joined(Vec::new());
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .spawn_handler(|worker| {
                    let builder = std::thread::Builder::new().name("instep-tick".into());
                    builder.spawn(|| worker.run()).map(|handle| joined.0.push(handle))
                })
                .build()
                .map_err(|error| ErrorKind::Unavailable.because(format!("no threads: {error}")))?;
            Ok(Arc::new(Self(pool, joined)))
        }

        pub fn threads(&self) -> &rayon::ThreadPool {
            &self.0
        }
    }

    impl Drop for Joined {
        fn drop(&mut self) {
            self.0.drain(..).for_each(|handle| drop(handle.join()));
        }
    }

    /// Calls `work` on up to `copies` threads at once, without allocating.
    pub fn fan_out(copies: usize, work: &(dyn Fn() + Sync)) {
        if copies > 1 {
            rayon::join(|| fan_out(copies / 2, work), || fan_out(copies - copies / 2, work));
        } else {
            work();
        }
    }
}
