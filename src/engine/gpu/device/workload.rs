//! Sends work of any size to the device, cut into submissions as short as a `Pacer` asks for.

use super::encoder::{GpuEncoder, MOST_DISPATCHES};
use super::pacer::Pacer;
use crate::life::{Progress, Result};
use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

/// Items of equal cost that one shader is to visit, such as rows of texels or entries of a list.
/// A dispatch may take any run of them.
pub struct Workload<Target> {
    /// What the caller needs in order to record a dispatch, such as the slab.
    pub target: Target,
    pub items: Range<u32>,
    /// The cost of one item, in the pacer's unit.
    pub item_work: f64,
    /// A dispatch takes no more items than this allows, and no fewer unless they are the last.
    pub items_in_dispatch: RangeInclusive<u32>,
}

impl Pacer {
    /// Submits the workloads in order. `record` makes one dispatch for some items of one of them.
    /// The last submission may still be running on return.
    pub fn run<Target: Copy>(
        &mut self,
        label: &str,
        workloads: impl IntoIterator<Item = Workload<Target>>,
        progress: &Progress,
        record: impl Fn(&mut GpuEncoder<'_>, Target, Range<u32>) -> Result<()>,
    ) -> Result<()> {
        let mut backlog = Backlog::new(workloads);
        while !backlog.is_empty() {
            progress.check()?;
            let portion = backlog.take(self.allowance(), MOST_DISPATCHES);
            let submission = self.device().encode_and_submit(label, |encoder| {
                for (target, items) in portion.dispatches {
                    record(encoder, target, items)?;
                }
                Ok(())
            })?;
            self.track(submission, portion.work)?;
        }
        Ok(())
    }
}

/// What one submission holds.
struct Portion<Target> {
    dispatches: Vec<(Target, Range<u32>)>,
    work: f64,
}

/// The workloads that are still to be submitted. None is empty.
struct Backlog<Target>(VecDeque<Workload<Target>>);

impl<Target: Copy> Backlog<Target> {
    fn new(workloads: impl IntoIterator<Item = Workload<Target>>) -> Self {
        let has_items = |workload: &Workload<Target>| !workload.items.is_empty();
        Self(workloads.into_iter().filter(has_items).collect())
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As many items as the allowance pays for, and at least one dispatch.
    fn take(&mut self, allowance: f64, most_dispatches: usize) -> Portion<Target> {
        let mut dispatches = Vec::new();
        let mut work = 0.0;
        while let Some(next) = self.0.front_mut() {
            let affordable = ((allowance - work) / next.item_work) as u32;
            let limits = &next.items_in_dispatch;
            let count = affordable
                .clamp(*limits.start(), *limits.end())
                .min(next.items.len() as u32);
            let is_full = count > affordable || dispatches.len() == most_dispatches;
            if is_full && !dispatches.is_empty() {
                break;
            }
            let end = next.items.start + count;
            dispatches.push((next.target, next.items.start..end));
            work += next.item_work * f64::from(count);
            next.items.start = end;
            if next.items.is_empty() {
                self.0.pop_front();
            }
        }
        Portion { dispatches, work }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two shaders over three slabs, of which the middle one has no items.
    fn submissions(allowance: f64, most_dispatches: usize) -> Vec<Vec<(char, Range<u32>)>> {
        let workloads = [
            ('a', 1000, 2.0),
            ('b', 0, 2.0),
            ('c', 10, 2.0),
            ('A', 1000, 1.0),
            ('B', 0, 1.0),
            ('C', 10, 1.0),
        ];
        let mut backlog = Backlog::new(workloads.map(|(target, length, item_work)| Workload {
            target,
            items: 0..length,
            item_work,
            items_in_dispatch: 256..=800,
        }));
        let mut submissions = Vec::new();
        while !backlog.is_empty() {
            submissions.push(backlog.take(allowance, most_dispatches).dispatches);
        }
        submissions
    }

    #[test]
    fn a_workload_ends_before_the_next_begins() {
        let expected = [
            vec![('a', 0..700)],
            vec![('a', 700..1000), ('c', 0..10), ('A', 0..780)],
            vec![('A', 780..1000), ('C', 0..10)],
        ];
        assert_eq!(submissions(1400.0, 99), expected);
    }

    #[test]
    fn with_no_allowance_each_submission_still_holds_some_items() {
        assert_eq!(submissions(0.0, 99)[0], [('a', 0..256)]);
    }

    #[test]
    fn what_one_dispatch_cannot_take_goes_in_the_next() {
        let expected = [('a', 0..800), ('a', 800..1000)];
        assert_eq!(submissions(1e9, 99)[0][..2], expected);
    }

    #[test]
    fn a_submission_has_no_more_dispatches_than_there_are_uniforms() {
        assert_eq!(submissions(1e9, 99).len(), 1);
        assert_eq!(submissions(1e9, 2).len(), 3);
    }
}
