//! What identify and the census say of an object does not change with its place, its orientation or
//! its phase, on the plane or across any join.

use crate::parsed;
use crate::support::formats::library;
use crate::support::*;
use proptest::prelude::*;

/// "One per generation", which Nicolay Beluchenko found.
pub const TUBSTRETCHER: &str = "8b2o$7b2o$9bo$11b2o$10bo2$9bo2b2o$b2o5b2o4bo$2o5bo5bo$2bo4bobo3b2o$\
                                4bo2bo4b2obo$4b2o7b2o$8bo4bob2o$7bobo2bob2o$8bo!";
/// It becomes a gun whose ships lie in several clusters each, in half their phases.
const GUN_OF_LOOSE_SHIPS: &str =
    "x = 7, y = 7, rule = B2-ak3ain/S1\no2bo$2obob2o$3ob3o$b2obo$2b2o$2b2obo$2o2b2o!";
/// Paul Callahan found it. It becomes a block-laying switch engine.
const SWITCH_ENGINE: &str = "6bo$4bob2o$4bobo$4bo$2bo$obo!";

/// Room for any of the objects to fly for 1,024 generations, and keep far from a corner.
const SIDE: u64 = 3000;

pub fn joined_boards(side: u64) -> Vec<Topology> {
    let mut boards = unusual_boards(side, side);
    boards.retain(|board| !board.to_string().ends_with("strip"));
    boards.push(Topology::Wrap(size(side, side)));
    boards
}

/// The cells where they come to lie on a board, across its joins.
pub fn folded(cells: &LiveCells, topology: Topology) -> LiveCells {
    let places = cells.iter().map(|&cell| fold(topology, cell).unwrap());
    places.collect()
}

/// Another look at the same object.
#[derive(Clone, Debug)]
struct View {
    generations: u64,
    orientation: Orientation,
    topology: Topology,
    /// The middle of one of the board's edges, give or take a little.
    place: Cell,
}

fn any_view() -> impl Strategy<Value = View> {
    let mut boards = joined_boards(SIDE);
    boards.push(Topology::Plane);
    let half = SIDE as i64 / 2;
    let edges = vec![(-half, 0), (half, 0), (0, -half), (0, half)];
    let parts = (
        0..300u64,
        prop::sample::select(Vec::from_iter(Orientation::all())),
        prop::sample::select(boards),
        prop::sample::select(edges),
        [-2..3i64, -2..3i64],
    );
    parts.prop_map(
        |(generations, orientation, topology, (x, y), [dx, dy])| View {
            generations,
            orientation,
            topology,
            place: Cell::new(x + dx, y + dy),
        },
    )
}

impl View {
    /// It is turned, and laid across a twist, only if its rule cannot tell.
    fn of(&self, object: &Pattern) -> Pattern {
        let rule = object.rule();
        let is_isotropic = !rule.to_string().ends_with('H');
        let (orientation, topology) = if is_isotropic {
            (self.orientation, self.topology)
        } else {
            (Orientation::UPRIGHT, Topology::Wrap(size(SIDE, SIDE)))
        };
        let later = stepped(&live_in(object), rule, Topology::Plane, self.generations);
        let turned = later.iter().map(|&cell| orientation.apply(cell)).collect();
        let bounds = bounds_of(&turned).unwrap();
        let dx = self.place.x - bounds.left.midpoint(bounds.right);
        let dy = self.place.y - bounds.top.midpoint(bounds.bottom);
        pattern_of(&folded(&moved(&turned, dx, dy), topology), rule, topology)
    }
}

/// Without the direction of its motion, which turns with it.
fn identity_of(pattern: &Pattern) -> Identity {
    let mut found = identify(pattern, 100_000, &on(EngineKind::Auto), &go()).unwrap();
    if let Some(displacement) = &mut found.displacement {
        *displacement = displacement.map(i64::abs);
        displacement.sort_unstable();
    }
    found
}

fn counts_of(pattern: &Pattern) -> (Vec<(String, u64)>, u128) {
    let found = census(&mut start(pattern, &on(EngineKind::Tiles)), &go()).unwrap();
    let objects = found.objects.into_iter();
    let counts = objects.map(|entry| (entry.apgcode, entry.count));
    (counts.collect(), found.unsettled_cells)
}

/// The built-in patterns whose notes say that they repeat, in all their two-state rules of range 1.
fn periodic_objects() -> Vec<Pattern> {
    let claims = [
        "A still life",
        "An oscillator",
        "A spaceship",
        "A knightship",
    ];
    let repeats = |pattern: &Pattern| {
        let note = pattern.comments().join(" ");
        let rule = pattern.rule();
        rule.states() == 2 && rule.range() == 1 && claims.iter().any(|claim| note.contains(claim))
    };
    let patterns = library::entries().iter().map(|entry| entry.pattern.clone());
    let objects: Vec<Pattern> = patterns.filter(repeats).collect();
    assert!(objects.len() > 30, "{}", objects.len());
    objects
}

fn growing_objects() -> Vec<(Pattern, IdentityKind, u64)> {
    vec![
        (named("gosper-glider-gun"), IdentityKind::Gun, 30),
        (named("simkin-glider-gun"), IdentityKind::Gun, 120),
        (parsed(GUN_OF_LOOSE_SHIPS), IdentityKind::Gun, 58),
        (named("pufferfish"), IdentityKind::Puffer, 12),
        (parsed(SWITCH_ENGINE), IdentityKind::Puffer, 288),
        (named("space-rake"), IdentityKind::Rake, 20),
        (parsed(TUBSTRETCHER), IdentityKind::LinearGrowth, 4),
    ]
}

#[test]
fn a_periodic_object_is_identified_and_counted_alike_in_every_view() {
    for object in periodic_objects() {
        let identity = identity_of(&object);
        assert!(identity.apgcode.is_some(), "{identity}");
        let counts = counts_of(&object);
        assert_eq!(counts.1, 0, "{identity}");
        for_all(6, any_view(), |view| {
            let seen = view.of(&object);
            assert_eq!(identity_of(&seen), identity);
            assert_eq!(counts_of(&seen), counts, "{identity}");
        });
    }
}

#[test]
fn a_growing_object_is_identified_alike_in_every_view() {
    for (object, kind, period) in growing_objects() {
        let identity = identity_of(&object);
        assert_eq!((identity.kind, identity.period), (kind, Some(period)));
        for_all(12, any_view(), |view| {
            assert_eq!(identity_of(&view.of(&object)), identity);
        });
    }
}

/// Its output grows with its phase, so each view is set beside the same generation on the plane.
#[test]
fn a_growing_object_is_counted_alike_in_every_place_and_orientation() {
    for (object, ..) in growing_objects() {
        for_all(6, any_view(), |view| {
            let plain = View {
                orientation: Orientation::UPRIGHT,
                topology: Topology::Plane,
                ..view
            };
            assert_eq!(counts_of(&view.of(&object)), counts_of(&plain.of(&object)));
        });
    }
}

#[test]
fn a_glider_is_a_glider_all_the_way_round_a_small_board() {
    let mut boards = twisted_boards(12, 10);
    boards.extend(["T9,9", "T0,8"].map(board));
    for topology in boards {
        let mut cells = live_in(&named("glider"));
        for generation in 0..50 {
            let pattern = pattern_of(&cells, Rule::LIFE, topology);
            let what = format!("{topology} at {generation}");
            assert_eq!(identity_of(&pattern).name, Some("glider"), "{what}");
            if generation % 7 == 0 {
                let expected = (vec![("xq4_153".to_owned(), 1)], 0);
                assert_eq!(counts_of(&pattern), expected, "{what}");
            }
            cells = stepped(&cells, Rule::LIFE, topology, 1);
        }
    }
}
