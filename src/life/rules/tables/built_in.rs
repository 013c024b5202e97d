//! The tables that need no file. Their states are numbered as in Golly.

use super::place::{CENTRE, E, N, S, W};
use super::{Around, Definition, RuleTable, Sight, StateLook, von_neumann};
use crate::life::name_key;
use std::sync::LazyLock;

/// A table that is written as code.
pub struct Formula {
    pub next: fn(&Around) -> u8,
    /// A state that acts just as this one does, for a neighbour at this place. The fewer different
    /// answers there are, the sooner an engine has listed every case.
    pub stand_in: fn(state: u8, place: usize) -> u8,
}

pub(super) fn named(name: &str) -> Option<&'static RuleTable> {
    static TABLES: LazyLock<Vec<RuleTable>> = LazyLock::new(|| {
        let mut tables = vec![wire_world(), langtons_ant()];
        tables.extend(von_neumann::tables());
        tables
    });
    let key = name_key(name);
    TABLES.iter().find(|table| name_key(&table.name) == key)
}

pub(super) fn look(name: impl Into<String>, colour: Option<[u8; 3]>) -> StateLook {
    let name = Some(name.into());
    StateLook { colour, name }
}

const HEAD: u8 = 1;
const TAIL: u8 = 2;
const WIRE: u8 = 3;

/// Brian Silverman's rule of 1987: an electron's head moves onto wire that touches one or two.
fn wire_world() -> RuleTable {
    let formula = Formula {
        next: |cells| match cells[CENTRE] {
            HEAD => TAIL,
            TAIL => WIRE,
            WIRE => match cells.iter().filter(|&&cell| cell == HEAD).count() {
                1 | 2 => HEAD,
                _ => WIRE,
            },
            empty => empty,
        },
        stand_in: |state, _| if state == HEAD { HEAD } else { 0 },
    };
    let definition = Definition::Formula(formula);
    RuleTable {
        looks: vec![
            look("Empty", None),
            look("Electron's head", Some([70, 170, 255])),
            look("Electron's tail", Some([235, 70, 60])),
            look("Wire", Some([190, 140, 50])),
        ],
        ..RuleTable::new("WireWorld", 4, Sight::SidesAndCorners, definition)
    }
}

/// An ant's state is this, plus its heading clockwise from north, plus four on a painted cell.
const FIRST_ANT: u8 = 2;
/// By heading, the place that an ant with that heading has come from.
const BEHIND: [usize; 4] = [S, W, N, E];

/// The heading with which an ant leaves: it turns right on a blank cell and left on a painted one.
fn heading_after_turn(state: u8) -> Option<u8> {
    let ant = state.checked_sub(FIRST_ANT)?;
    let turn = if ant < 4 { 1 } else { 3 };
    Some((ant + turn) % 4)
}

/// Chris Langton's ant of 1986, which flips each cell that it leaves. Ants that meet vanish.
fn langtons_ant() -> RuleTable {
    let formula = Formula {
        next: |cells| {
            let paint = match cells[CENTRE].checked_sub(FIRST_ANT) {
                Some(ant) => 1 - ant / 4,
                None => cells[CENTRE],
            };
            let arrives = |&heading: &u8| {
                heading_after_turn(cells[BEHIND[usize::from(heading)]]) == Some(heading)
            };
            let mut arrivals = (0..4).filter(arrives);
            match (arrivals.next(), arrivals.next()) {
                (Some(heading), None) => FIRST_ANT + heading + 4 * paint,
                _ => paint,
            }
        },
        stand_in: |state, _| state,
    };
    let mut looks = vec![look("Blank", None), look("Painted", None)];
    for (ground, colour) in [("blank", [240, 80, 60]), ("painted", [250, 150, 40])] {
        for heading in ["north", "east", "south", "west"] {
            looks.push(look(format!("Ant on {ground}, {heading}"), Some(colour)));
        }
    }
    let definition = Definition::Formula(formula);
    RuleTable {
        looks,
        ..RuleTable::new("Langtons-Ant", 10, Sight::Sides, definition)
    }
}
