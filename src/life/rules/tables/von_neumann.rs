//! John von Neumann's automaton of 29 states, and Renato Nobili's and Tim Hutton's of 32.
//!
//! | States | What they are |
//! |---|---|
//! | 0 | The ground |
//! | 1 to 8 | Sensitised: a cell under construction, which the next signals decide |
//! | 9 to 16 | Ordinary arrows, which carry signals: east, north, west, south, and the same excited |
//! | 17 to 24 | Special arrows, likewise. Each kind destroys the other |
//! | 25 to 28 | Confluent: an AND gate that feeds the arrows around it, two generations later |
//! | 29 to 31 | A confluent cell where signals cross: one across, one up or down, or both |
//!
//! Where the descriptions are silent, as on two signals that arrive at once, this does what Golly
//! is seen to do.

use super::built_in::{Formula, look};
use super::place::{CENTRE, E, N, S, W};
use super::{Around, Definition, RuleTable, Sight, StateLook};

/// A number of quarter turns anticlockwise from east.
type Heading = u8;

/// The neighbour in each heading.
const PLACES: [usize; 4] = [E, N, W, S];

const GROUND: u8 = 0;
/// The sensitised states are named by the signals that have followed the first.
const S_FIRST: u8 = 1;
const S_1: u8 = 3;
const S_00: u8 = 4;
const S_01: u8 = 5;
const S_10: u8 = 6;
const S_11: u8 = 7;
const S_000: u8 = 8;
const ORDINARY: u8 = 9;
const SPECIAL: u8 = 17;
/// What excitement adds to an arrow's state.
const EXCITED: u8 = 4;
const CONFLUENT: u8 = 25;
/// What a confluent state gains for a signal that has just come, and for one that is leaving.
const CHARGED: u8 = 1;
const FIRING: u8 = 2;
const CROSSING_ACROSS: u8 = 29;
const CROSSING_UPRIGHT: u8 = 30;
const CROSSING_BOTH: u8 = 31;

#[derive(Clone, Copy)]
struct Arrow {
    is_special: bool,
    is_excited: bool,
    heading: Heading,
}

impl Arrow {
    fn of(state: u8) -> Option<Self> {
        (ORDINARY..CONFLUENT).contains(&state).then(|| Self {
            is_special: state >= SPECIAL,
            is_excited: (state - ORDINARY) & EXCITED != 0,
            heading: (state - ORDINARY) % 4,
        })
    }

    fn state(self) -> u8 {
        let kind = if self.is_special { SPECIAL } else { ORDINARY };
        kind + EXCITED * u8::from(self.is_excited) + self.heading
    }

    fn excited_if(self, is_excited: bool) -> u8 {
        Self { is_excited, ..self }.state()
    }
}

/// A quiet arrow of this kind.
fn arrow(kind: u8, heading: Heading) -> u8 {
    kind + heading % 4
}

/// What a cell gets from its neighbours. Each is a set of sides, with bit n for heading n.
#[derive(Default)]
struct Signalling {
    /// Arrows that point at the cell, excited or not.
    ordinary_inputs: u8,
    special_inputs: u8,
    /// Those of them that are excited.
    ordinary: u8,
    special: u8,
    /// Arrows that point elsewhere.
    outputs: u8,
    /// Confluent cells that fire this way.
    confluent: u8,
}

const ACROSS: u8 = 0b0101;
const UPRIGHT: u8 = 0b1010;

impl Signalling {
    fn of(cells: &Around) -> Self {
        let mut signals = Self::default();
        for (side, place) in (0..).zip(PLACES) {
            let bit = 1 << side;
            match Arrow::of(cells[place]) {
                Some(arrow) if arrow.heading != (side + 2) % 4 => signals.outputs |= bit,
                Some(arrow) if arrow.is_special => {
                    signals.special_inputs |= bit;
                    signals.special |= bit * u8::from(arrow.is_excited);
                }
                Some(arrow) => {
                    signals.ordinary_inputs |= bit;
                    signals.ordinary |= bit * u8::from(arrow.is_excited);
                }
                None if fires_toward(cells[place], side) => signals.confluent |= bit,
                None => {}
            }
        }
        signals
    }

    /// Whether an arrow is excited next. It takes no signal from the side that it points to.
    fn feeds(&self, arrow: Arrow) -> bool {
        let own_kind = if arrow.is_special {
            self.special
        } else {
            self.ordinary
        };
        (own_kind | self.confluent) & !(1 << arrow.heading) != 0
    }

    fn destroys(&self, arrow: Arrow) -> bool {
        let other_kind = if arrow.is_special {
            self.ordinary
        } else {
            self.special
        };
        other_kind != 0
    }

    fn charges_confluent(&self) -> bool {
        self.ordinary != 0 && self.ordinary == self.ordinary_inputs
    }

    fn crossing(&self) -> u8 {
        match (self.ordinary & ACROSS, self.ordinary & UPRIGHT) {
            (0, 0) => CONFLUENT,
            (_, 0) => CROSSING_ACROSS,
            (0, _) => CROSSING_UPRIGHT,
            _ => CROSSING_BOTH,
        }
    }
}

fn fires_toward(state: u8, side: Heading) -> bool {
    match state {
        CROSSING_ACROSS | CROSSING_UPRIGHT => state == CROSSING_ACROSS + side % 2,
        _ => state >= CONFLUENT + FIRING,
    }
}

/// A neighbour that acts alike under all three rules.
fn stand_in(state: u8, place: usize) -> u8 {
    let side = PLACES.iter().position(|&each| each == place).unwrap_or(0) as Heading;
    match Arrow::of(state) {
        Some(own) if own.heading == (side + 2) % 4 => state,
        Some(own) if own.is_special && !own.is_excited => arrow(SPECIAL, side),
        Some(_) => arrow(ORDINARY, side),
        None if (S_FIRST..=S_1).contains(&state) => S_FIRST,
        None if state < CONFLUENT => state,
        None if fires_toward(state, side) => CONFLUENT + FIRING,
        None => CONFLUENT,
    }
}

fn von_neumann(cells: &Around) -> u8 {
    /// For the ground and each sensitised state, what it becomes without a signal and with one.
    const CONSTRUCTION: [[u8; 2]; 9] = [
        [GROUND, S_FIRST],
        [2, S_1],
        [S_00, S_01],
        [S_10, S_11],
        [S_000, ORDINARY + 2],
        [ORDINARY + 3, SPECIAL],
        [SPECIAL + 1, SPECIAL + 2],
        [SPECIAL + 3, CONFLUENT],
        [ORDINARY, ORDINARY + 1],
    ];
    let state = cells[CENTRE];
    let signals = Signalling::of(cells);
    match Arrow::of(state) {
        Some(arrow) if signals.destroys(arrow) => GROUND,
        Some(arrow) => arrow.excited_if(signals.feeds(arrow)),
        None if state <= S_000 => {
            let has_signal = signals.ordinary | signals.special != 0;
            CONSTRUCTION[usize::from(state)][usize::from(has_signal)]
        }
        None if signals.special != 0 => GROUND,
        None => {
            let was_charged = state < CROSSING_ACROSS && (state - CONFLUENT) & CHARGED != 0;
            let is_charged = signals.charges_confluent();
            CONFLUENT + FIRING * u8::from(was_charged) + CHARGED * u8::from(is_charged)
        }
    }
}

/// Signals cross in a confluent cell with two inputs at right angles and two outputs. One with no
/// output keeps its state, and so is a memory.
fn nobili(cells: &Around) -> u8 {
    let state = cells[CENTRE];
    let signals = Signalling::of(cells);
    if state < CONFLUENT || signals.special != 0 {
        return von_neumann(cells);
    }
    let has_one_input = |sides: u8| (signals.ordinary_inputs & sides).count_ones() == 1;
    if has_one_input(ACROSS) && has_one_input(UPRIGHT) && signals.outputs.count_ones() == 2 {
        signals.crossing()
    } else if state < CROSSING_ACROSS && signals.outputs == 0 && !signals.charges_confluent() {
        state
    } else {
        von_neumann(cells)
    }
}

/// What is built is turned with the arrow that builds it, and an arm can write and retract.
fn hutton(cells: &Around) -> u8 {
    let state = cells[CENTRE];
    let signals = Signalling::of(cells);
    if let Some(arrow) = Arrow::of(state) {
        let ahead = cells[PLACES[usize::from(arrow.heading)]];
        let at_tip = if arrow.is_special {
            special_at_tip(arrow, ahead, &signals)
        } else {
            ordinary_at_tip(arrow, ahead, &signals)
        };
        return at_tip.unwrap_or_else(|| von_neumann(cells));
    }
    if state <= S_000 {
        return built_by_hutton(state, cells, &signals);
    }
    let inputs = signals.ordinary_inputs | signals.special_inputs;
    let is_junction = inputs.count_ones() == 2 && signals.outputs.count_ones() == 2;
    let is_crossing = state >= CROSSING_ACROSS || (state == CONFLUENT && is_junction);
    if is_crossing && signals.special == 0 {
        signals.crossing()
    } else {
        von_neumann(cells)
    }
}

/// None if the arrow does as von Neumann's does.
fn ordinary_at_tip(own: Arrow, ahead: u8, signals: &Signalling) -> Option<u8> {
    if signals.destroys(own) {
        return None;
    }
    let is_quiet_special = (SPECIAL..SPECIAL + EXCITED).contains(&ahead);
    match (signals.feeds(own), own.is_excited, ahead) {
        (true, _, S_000) | (true, false, S_01) | (true, true, S_00) => Some(GROUND),
        (true, _, _) if is_quiet_special => Some(GROUND),
        (true, true, S_11) => Some(S_FIRST),
        (false, true, S_11) => Some(GROUND),
        (false, true, ..=S_1) => Some(arrow(SPECIAL, own.heading) + EXCITED),
        _ => None,
    }
}

/// At the tip of an arm, an excited special arrow stands for a 0 among the signals.
fn special_at_tip(own: Arrow, ahead: u8, signals: &Signalling) -> Option<u8> {
    if !own.is_excited {
        return None;
    }
    if ahead == GROUND {
        return Some(own.excited_if(signals.special & !(1 << own.heading) != 0));
    }
    if ahead > S_000 || signals.ordinary_inputs == 0 {
        return None;
    }
    Some(match (signals.ordinary != 0, ahead <= S_00) {
        (true, true) => arrow(ORDINARY, own.heading) + EXCITED,
        (true, false) => GROUND,
        (false, true) => own.state(),
        (false, false) => arrow(ORDINARY, own.heading),
    })
}

fn built_by_hutton(state: u8, cells: &Around, signals: &Signalling) -> u8 {
    let has_one = signals.ordinary != 0;
    // Of several excited arrows, the first in the order of their headings is the builder.
    let sides = [2, 3, 0, 1].into_iter();
    let mut excited = sides.filter(|side| (signals.ordinary | signals.special) >> side & 1 == 1);
    let builder = excited.next().map(|side| cells[PLACES[side]]);
    let heading = builder.and_then(Arrow::of).map(|arrow| arrow.heading);
    match (state, heading) {
        (GROUND, None) => GROUND,
        (GROUND, Some(_)) if has_one => S_FIRST,
        (GROUND, Some(heading)) => arrow(ORDINARY, heading),
        (..=S_1, _) => 2 * state + u8::from(has_one),
        (S_00, Some(heading)) if has_one => arrow(ORDINARY, heading + 2),
        (S_00, _) => S_000,
        (S_01, Some(_)) if has_one => builder.unwrap_or(GROUND) + EXCITED,
        (S_01, Some(heading)) => arrow(ORDINARY, heading + 3),
        (S_01, None) => S_11,
        (S_10, Some(heading)) => arrow(SPECIAL, heading + 1 + u8::from(has_one)),
        (S_10, None) => SPECIAL,
        (S_11, Some(_)) if has_one => CONFLUENT,
        (S_11, Some(heading)) => arrow(SPECIAL, heading + 3),
        (S_11, None) => arrow(ORDINARY, 2) + EXCITED,
        (_, Some(heading)) => arrow(ORDINARY, heading + u8::from(has_one)),
        (_, None) => S_000,
    }
}

fn look_of(state: u8) -> StateLook {
    let Some(arrow) = Arrow::of(state) else {
        return match state {
            GROUND => look("Ground", None),
            S_FIRST..=S_000 => look("Sensitised", Some([250, 200 - 15 * state, 40])),
            CONFLUENT => look("Confluent", Some([40, 150, 130])),
            _ if state < CROSSING_ACROSS => look("Confluent, excited", Some([60, 220, 190])),
            _ => look("Crossing", Some([220, 190, 60])),
        };
    };
    let (kind, colour) = match (arrow.is_special, arrow.is_excited) {
        (false, false) => ("Ordinary", [70, 90, 200]),
        (false, true) => ("Ordinary, excited", [70, 210, 70]),
        (true, false) => ("Special", [190, 60, 60]),
        (true, true) => ("Special, excited", [220, 90, 220]),
    };
    let heading = ["east", "north", "west", "south"][usize::from(arrow.heading)];
    let shade = colour.map(|channel: u8| channel + 8 * arrow.heading);
    look(format!("{kind}, {heading}"), Some(shade))
}

pub(super) fn tables() -> [RuleTable; 3] {
    let table = |name: &str, states: u8, next: fn(&Around) -> u8| {
        let definition = Definition::Formula(Formula { next, stand_in });
        RuleTable {
            looks: (0..states).map(look_of).collect(),
            ..RuleTable::new(name, states.into(), Sight::Sides, definition)
        }
    };
    [
        table("JvN29", 29, von_neumann),
        table("Nobili32", 32, nobili),
        table("Hutton32", 32, hutton),
    ]
}
