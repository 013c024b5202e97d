//! Alan Hensel's classes of neighbourhood. A class is one arrangement of live neighbours with all
//! its turns and mirror images, and is named by their count and a letter: `2a` is two that touch.

use super::neighbourhood::compass::{E, N, NE, NEIGHBOURS, NW, S, SE, SW, W};
use super::neighbourhood::{DEAD_CENTRE, LIVE_CENTRE, Neighbourhood, Table};
use crate::life::Orientation;
use std::fmt;
use std::sync::LazyLock;

/// One arrangement of each letter, for up to four neighbours. With n neighbours, for n over four, a
/// letter means the complement of its arrangement for 8 - n.
const ARRANGEMENTS: [(char, u16); 31] = [
    ('c', NE),
    ('e', N),
    ('a', N | NE),
    ('c', NE | SE),
    ('e', N | E),
    ('i', N | S),
    ('k', N | SE),
    ('n', NE | SW),
    ('a', N | NE | E),
    ('c', NE | SE | SW),
    ('e', N | E | S),
    ('i', N | NE | NW),
    ('j', N | NE | W),
    ('k', N | E | SW),
    ('n', N | NE | SE),
    ('q', N | NE | SW),
    ('r', N | NE | S),
    ('y', N | SE | SW),
    ('a', N | NE | E | SE),
    ('c', NE | SE | SW | NW),
    ('e', N | E | S | W),
    ('i', N | NE | SE | S),
    ('j', N | NE | S | W),
    ('k', N | NE | SE | W),
    ('n', N | NE | SE | NW),
    ('q', N | NE | E | SW),
    ('r', N | NE | E | S),
    ('t', N | NE | S | NW),
    ('w', N | NE | SW | W),
    ('y', N | NE | SE | SW),
    ('z', N | NE | S | SW),
];

#[derive(Clone, Copy, Debug)]
pub struct Class {
    /// None for 0 and 8 neighbours, which have only one arrangement.
    pub letter: Option<char>,
    /// One member of the class, with a dead middle cell.
    pub example: Neighbourhood,
    around_dead: Table,
    around_live: Table,
}

static CLASSES: LazyLock<Vec<Class>> = LazyLock::new(|| {
    let mut classes = vec![Class::new(None, 0), Class::new(None, NEIGHBOURS)];
    for (letter, live) in ARRANGEMENTS {
        classes.push(Class::new(Some(letter), live));
        if live.count_ones() < 4 {
            classes.push(Class::new(Some(letter), NEIGHBOURS ^ live));
        }
    }
    classes.sort_by_key(|class| (class.count(), class.letter));
    classes
});

impl Class {
    fn new(letter: Option<char>, live: u16) -> Self {
        let example = Neighbourhood(live);
        let around = |is_alive| {
            let mut members = Table::NEVER;
            for orientation in Orientation::all() {
                members.insert(example.oriented(orientation).with_centre(is_alive));
            }
            members
        };
        Self {
            letter,
            example,
            around_dead: around(DEAD_CENTRE),
            around_live: around(LIVE_CENTRE),
        }
    }

    /// All 51, by count and then by letter.
    pub fn all() -> &'static [Self] {
        &CLASSES
    }

    pub fn with_count(count: u8) -> impl Iterator<Item = &'static Self> {
        CLASSES.iter().filter(move |class| class.count() == count)
    }

    pub fn of(neighbourhood: Neighbourhood) -> &'static Self {
        let arrangement = neighbourhood.with_centre(DEAD_CENTRE);
        let holds_it = |class: &&Self| class.around_dead.contains(arrangement);
        let found = CLASSES.iter().find(holds_it);
        found.expect("every arrangement has a class")
    }

    pub fn count(&self) -> u8 {
        self.example.live_neighbours()
    }

    /// The class's neighbourhoods about a live cell, or about a dead one.
    pub fn members(&self, is_alive: bool) -> Table {
        if is_alive {
            self.around_live
        } else {
            self.around_dead
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.count(), String::from_iter(self.letter))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_neighbourhood_is_in_exactly_one_of_51_classes() {
        assert_eq!(Class::all().len(), 51);
        for each in Neighbourhood::all() {
            let holds_it = |class: &&Class| class.members(each.is_alive()).contains(each);
            assert_eq!(Class::all().iter().filter(holds_it).count(), 1, "{each:?}");
        }
    }

    #[test]
    fn a_class_is_found_from_any_turn_of_it() {
        let name = |live| Class::of(Neighbourhood(live)).to_string();
        assert_eq!(name(SW | W), "2a");
        assert_eq!(name(N | NE | SE | S | SW), "5r");
        assert_eq!(name(0), "0");
    }
}
