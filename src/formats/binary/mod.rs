//! Our own stored formats: versioned, compressed and checksummed.
//!
//! A reader here fails with `Cause::Damaged` for bytes that we never wrote, and for nothing else. A
//! failing disk, a small budget, a newer version and a cancelled read each keep their own cause,
//! because a damaged save is set aside and a good one must not be.

pub mod framing;
pub mod snapshot;
mod tile_records;
mod tree_records;
