//! What some soups of a search have left. The findings of ranges add up to those of the whole.

use super::plan::SearchPlan;
use crate::analysis::apgcode::{ObjectKind, common_name};
use crate::life::{Cell, Error, Result, format_count};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::fmt::Display;
use std::io::{BufReader, Read, Write};
use std::ops::Range;

/// Of the stored form.
const VERSION: u32 = 1;
/// As many as apgsearch keeps.
pub const SOUPS_PER_OBJECT: usize = 10;
/// Of the soups that grow, and of those that will not settle.
pub(super) const MOST_LISTED_SOUPS: usize = 100_000;
pub(super) const LIFESPANS_KEPT: usize = 10;

/// How often something was found, and in which soups first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Finds {
    pub count: u64,
    /// In rising order.
    pub soups: Vec<u64>,
}

impl Finds {
    /// `most` is how many soups are kept.
    pub(super) fn note(&mut self, count: u64, soup: u64, most: usize) {
        self.count += count;
        let is_too_late = self.soups.len() == most && self.soups[most - 1] <= soup;
        if !is_too_late && let Err(place) = self.soups.binary_search(&soup) {
            self.soups.insert(place, soup);
            self.soups.truncate(most);
        }
    }

    fn add(&mut self, other: &Self, most: usize) {
        self.count += other.count;
        self.soups.extend(&other.soups);
        self.soups.sort();
        self.soups.truncate(most);
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectFinds {
    #[serde(flatten)]
    pub finds: Finds,
    /// Where one is in the first of the soups, at the plan's last generation.
    pub example: Cell,
}

impl ObjectFinds {
    pub fn first_soup(&self) -> u64 {
        self.finds.soups[0]
    }
}

/// A kind of object as programs are given it: a census's entry, with its first soups.
#[derive(Serialize)]
pub struct ObjectRow<'a> {
    pub apgcode: &'a str,
    pub name: Option<&'static str>,
    pub count: u64,
    pub example: [i64; 2],
    pub soups: &'a [u64],
}

/// The objects of a soup that grows or will not settle are not counted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SoupCounts {
    /// By apgcode.
    pub objects: FxHashMap<String, ObjectFinds>,
    pub growing: Finds,
    pub unsettled: Finds,
}

impl SoupCounts {
    /// The two have no soup in common.
    pub(super) fn add(&mut self, other: &Self) {
        for (apgcode, theirs) in &other.objects {
            let Some(own) = self.objects.get_mut(apgcode) else {
                self.objects.insert(apgcode.clone(), theirs.clone());
                continue;
            };
            if theirs.first_soup() < own.first_soup() {
                own.example = theirs.example;
            }
            own.finds.add(&theirs.finds, SOUPS_PER_OBJECT);
        }
        self.growing.add(&other.growing, MOST_LISTED_SOUPS);
        self.unsettled.add(&other.unsettled, MOST_LISTED_SOUPS);
    }

    /// The soups that grew or did not settle.
    pub fn uncounted_soups(&self) -> u64 {
        self.growing.count + self.unsettled.count
    }

    pub fn object_count(&self) -> u64 {
        self.objects.values().map(|object| object.finds.count).sum()
    }

    /// Equally common ones are in the order of their codes, as in a census.
    pub fn commonest_first(&self) -> Vec<(&str, &ObjectFinds)> {
        let objects = self.objects.iter();
        let mut objects = Vec::from_iter(objects.map(|(code, object)| (code.as_str(), object)));
        objects.sort_unstable_by_key(|&(code, object)| (Reverse(object.finds.count), code));
        objects
    }

    /// Among equally rare ones, the more notable kind comes first.
    pub fn rarest_first(&self) -> Vec<(&str, &ObjectFinds)> {
        let mut objects = self.commonest_first();
        objects.sort_by_cached_key(|&(code, object)| {
            (object.finds.count, Reverse(ObjectKind::of(code)))
        });
        objects
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lifespan {
    pub soup: u64,
    /// As `identify` gives them.
    pub generations: u64,
}

impl Lifespan {
    /// The least is the longest. Of two equal ones, it is the earlier soup.
    pub(super) fn rank(&self) -> (Reverse<u64>, u64) {
        (Reverse(self.generations), self.soup)
    }

    pub(super) fn enter_in(self, ranking: &mut Vec<Self>) {
        ranking.push(self);
        ranking.sort_by_key(Self::rank);
        ranking.truncate(LIFESPANS_KEPT);
    }
}

/// The soups a second.
pub fn rate_in_words(soups: u64, seconds: f64) -> String {
    match soups as f64 / seconds.max(f64::MIN_POSITIVE) {
        rate @ ..10.0 => format!("{rate:.2}"),
        rate => format_count(rate as u64),
    }
}

/// It is stored as JSON, in a checkpoint or a pickle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchFindings {
    #[serde(rename = "lifeboard_search")]
    version: u32,
    pub plan: SearchPlan,
    /// The soups that have been run, in rising order. No two ranges touch.
    pub ranges: Vec<Range<u64>>,
    pub seconds: f64,
    pub counts: SoupCounts,
    /// Longest first.
    pub longest_lived: Vec<Lifespan>,
    /// The same among the soups that leave nothing.
    pub diehards: Vec<Lifespan>,
}

impl SearchFindings {
    pub fn new(plan: SearchPlan) -> Result<Self> {
        plan.check()?;
        Ok(Self {
            version: VERSION,
            plan,
            ranges: Vec::new(),
            seconds: 0.0,
            counts: SoupCounts::default(),
            longest_lived: Vec::new(),
            diehards: Vec::new(),
        })
    }

    pub fn soup_count(&self) -> u64 {
        self.ranges
            .iter()
            .map(|range| range.end - range.start)
            .sum()
    }

    /// The soups a second.
    pub fn rate_in_words(&self) -> String {
        rate_in_words(self.soup_count(), self.seconds)
    }

    pub fn name_of(&self, apgcode: &str) -> Option<&'static str> {
        common_name(apgcode, self.plan.rule)
    }

    /// Commonest first.
    pub fn rows(&self) -> Vec<ObjectRow<'_>> {
        let objects = self.counts.commonest_first().into_iter();
        let rows = objects.map(|(apgcode, object)| ObjectRow {
            apgcode,
            name: self.name_of(apgcode),
            count: object.finds.count,
            example: [object.example.x, object.example.y],
            soups: &object.finds.soups,
        });
        rows.collect()
    }

    /// Adds the findings of other soups of the same search. After a refusal nothing has changed.
    #[cfg(any(feature = "python", feature = "internals"))]
    pub fn add(&mut self, other: &Self) -> Result<()> {
        if let Some(difference) = self.plan.difference(&other.plan) {
            return Err(Error::invalid(format!(
                "these are different searches: one has the {} {}, and the other {}",
                difference.what, difference.own, difference.others
            )));
        }
        self.ranges = joined([self.ranges.as_slice(), &other.ranges].concat())?;
        self.seconds += other.seconds;
        self.counts.add(&other.counts);
        for lifespan in &other.longest_lived {
            lifespan.enter_in(&mut self.longest_lived);
        }
        for lifespan in &other.diehards {
            lifespan.enter_in(&mut self.diehards);
        }
        Ok(())
    }

    pub(super) fn add_range(&mut self, soups: Range<u64>) -> Result<()> {
        self.ranges = joined([self.ranges.as_slice(), &[soups]].concat())?;
        Ok(())
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("findings are plain data")
    }

    /// A checkpoint's one line.
    pub fn write_json(&self, file: &mut dyn Write) -> Result<()> {
        Ok(writeln!(file, "{}", self.to_json())?)
    }

    pub fn read_json(text: impl Read) -> Result<Self> {
        let not_a_search =
            |why: &dyn Display| Error::invalid(format!("this is not a saved search: {why}"));
        let stored: serde_json::Value =
            serde_json::from_reader(BufReader::new(text)).map_err(|error| not_a_search(&error))?;
        match stored["lifeboard_search"].as_u64() {
            None => return Err(not_a_search(&"it has no version")),
            Some(version) if version > VERSION.into() => {
                return Err(Error::unsupported(
                    "a newer lifeboard has saved this search",
                ));
            }
            Some(_) => {}
        }
        let mut findings = Self::deserialize(stored).map_err(Error::damaged)?;
        findings.plan.check()?;
        findings.ranges = joined(findings.ranges).map_err(Error::damaged)?;
        findings.check_counts()?;
        Ok(findings)
    }

    fn check_counts(&self) -> Result<()> {
        /// Far more than can be found, and small enough that no sum overflows.
        const MOST_FINDS: u128 = 1 << 60;
        let SoupCounts {
            objects,
            growing,
            unsettled,
        } = &self.counts;
        let is_sound = |finds: &Finds, most| {
            let lists_some = finds.soups.is_empty() == (finds.count == 0);
            lists_some && finds.soups.len() <= most && finds.soups.is_sorted()
        };
        let is_object = |(code, object): (&String, &ObjectFinds)| {
            let is_code = code
                .chars()
                .all(|symbol| symbol.is_ascii_alphanumeric() || symbol == '_');
            is_code && object.finds.count > 0 && is_sound(&object.finds, SOUPS_PER_OBJECT)
        };
        let all = objects
            .values()
            .map(|object| &object.finds)
            .chain([growing, unsettled]);
        let is_whole = objects.iter().all(is_object)
            && [growing, unsettled]
                .iter()
                .all(|finds| is_sound(finds, MOST_LISTED_SOUPS))
            && all.map(|finds| u128::from(finds.count)).sum::<u128>() < MOST_FINDS;
        if is_whole {
            Ok(())
        } else {
            Err(Error::damaged("its counts do not agree with its soups"))
        }
    }
}

/// It is an error if two ranges have a soup in common.
fn joined(mut ranges: Vec<Range<u64>>) -> Result<Vec<Range<u64>>> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_by_key(|range| range.start);
    let mut joined: Vec<Range<u64>> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if last.end > range.start => {
                let soup = format_count(range.start);
                return Err(Error::invalid(format!(
                    "soup {soup} would be counted twice"
                )));
            }
            Some(last) if last.end == range.start => last.end = range.end,
            _ => joined.push(range),
        }
    }
    Ok(joined)
}
