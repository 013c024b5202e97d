//! A timeline that nobody is looking at is *parked*: its board and its snapshots become spares. If
//! they are dropped meanwhile, the recipe rebuilds the board.

use super::Timeline;
use super::snapshots::Snapshot;
use crate::engine::{Board, Spare};

pub struct Parked {
    snapshots: Spare<Vec<Snapshot>>,
    /// None if it had been lost already.
    board: Option<Spare<Board>>,
}

impl Timeline {
    pub fn is_parked(&self) -> bool {
        self.parked.is_some()
    }

    /// Until `unpark`, the timeline is as if its board had been lost.
    pub fn park(&mut self) {
        debug_assert!(!self.is_parked());
        let is_whole = !self.needs_rebuild;
        let board = self.release_board();
        let spares = &self.setup.spares;
        // The snapshots are the smaller loss, so they go first.
        self.parked = Some(Parked {
            snapshots: spares.add(self.snapshots.take_all()),
            board: is_whole.then(|| spares.add(board)),
        });
    }

    pub fn unpark(&mut self) {
        let Some(parked) = self.parked.take() else {
            return;
        };
        for snapshot in parked.snapshots.take_back().into_iter().flatten() {
            self.snapshots.keep(snapshot);
        }
        if let Some(board) = parked.board.and_then(Spare::take_back) {
            self.board = board;
            self.needs_rebuild = false;
        }
    }
}
