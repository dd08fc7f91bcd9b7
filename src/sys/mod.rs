//! What the machine offers: vector instructions, large memory, threads and files.

pub mod append;
pub mod files;
pub mod input;
pub mod interrupt;
pub mod memory;
pub mod output;
pub mod packing;
pub mod pool;
pub mod random;
pub mod simd;
pub mod state;

/// For every thread that searches. The default is as little as 1 MB on Windows.
pub const STACK_BYTES: usize = 16 << 20;

pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, rayon::ThreadPoolBuildError> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build()
}
