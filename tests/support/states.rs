//! Seeded rules and boards of more states or longer range, and their conformance check.

use super::rules::Dice;
use super::*;
pub use lifeboard::internals::sparse::CellStates;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateFamily {
    Generations,
    History,
    Super,
    /// In the form and with the three neighbourhoods that Golly 3 has.
    LargerThanLife,
    Hrot,
    Table,
    Tree,
    VonNeumann,
}

pub const STATE_FAMILIES: [StateFamily; 8] = [
    StateFamily::Generations,
    StateFamily::History,
    StateFamily::Super,
    StateFamily::LargerThanLife,
    StateFamily::Hrot,
    StateFamily::Table,
    StateFamily::Tree,
    StateFamily::VonNeumann,
];

impl StateFamily {
    /// The rule's notation, or the whole of its file.
    pub fn text(self, seed: u64) -> String {
        let mut dice = Dice::new(seed);
        let base = [
            Family::FewLetters,
            Family::Hexagonal,
            Family::VonNeumann,
            Family::Map(86),
        ];
        let base = dice.pick(&base).text(seed);
        match self {
            Self::Generations => {
                let states = dice.pick(&[3, 4, 5, 9, 25, 256]);
                match base
                    .strip_suffix(['H', 'V'])
                    .filter(|_| base.starts_with('B'))
                {
                    Some(counts) => format!("{counts}/{states}{}", &base[counts.len()..]),
                    None => format!("{base}/{states}"),
                }
            }
            Self::History => base + "History",
            Self::Super => base + "Super",
            Self::LargerThanLife => dice.larger_than_life(),
            Self::Hrot => dice.hrot(),
            Self::Table => dice.table(&format!("Table{seed}")),
            Self::Tree => dice.tree(&format!("Tree{seed}")),
            Self::VonNeumann => ["JvN29", "Nobili32", "Hutton32"][seed as usize % 3].to_owned(),
        }
    }

    pub fn rule(self, seed: u64) -> Rule {
        let text = self.text(seed);
        text.parse()
            .unwrap_or_else(|error| panic!("{text}: {error}"))
    }

    pub fn has_range(self) -> bool {
        matches!(self, Self::LargerThanLife | Self::Hrot)
    }
}

impl Dice {
    /// Counts about those that a soup has, so that it neither dies nor fills at once.
    fn interval(&mut self, neighbours: usize) -> (usize, usize) {
        let least = 1 + neighbours / 5 + self.below(1 + neighbours / 6);
        (least, least + self.below(1 + neighbours / 4))
    }

    fn larger_than_life(&mut self) -> String {
        let range = 1 + self.below(6);
        let side = 2 * range + 1;
        let (letter, tenths) = self.pick(&[('M', 10), ('N', 5), ('C', 8)]);
        let [(s, s_end), (b, b_end)] = [(); 2].map(|()| self.interval(side * side * tenths / 10));
        let (states, middle) = (self.pick(&[0, 0, 3, 7, 255]), self.below(2));
        format!("R{range},C{states},M{middle},S{s}..{s_end},B{b}..{b_end},N{letter}")
    }

    fn hrot(&mut self) -> String {
        let range = 2 + self.below(5);
        let mask = String::from_iter(
            (0..range * (range + 1)).map(|_| format!("{:x}", 1 + self.below(15))),
        );
        let letter = self.pick(&[
            "M", "N", "C", "2", "+", "X", "*", "#", "B", "D", "H", "A", "3", "@",
        ]);
        let footprint = if letter == "@" {
            format!("@{mask}")
        } else {
            letter.to_owned()
        };
        let counted: Rule = format!("R{range},C2,S1,B1,N{footprint}").parse().unwrap();
        let neighbours = neighbour_count(counted);
        let [(s, s_end), (b, b_end)] = [(); 2].map(|()| self.interval(neighbours));
        let states = self.pick(&[2, 2, 4, 6]);
        format!("R{range},C{states},S0,{s}-{s_end},B{b}-{b_end},{neighbours},N{footprint}")
    }

    fn table(&mut self, name: &str) -> String {
        let (neighbourhood, neighbours, symmetries): (_, _, &[&str]) = self.pick(&[
            (
                "Moore",
                8,
                &[
                    "none",
                    "rotate4",
                    "rotate8",
                    "rotate4reflect",
                    "rotate8reflect",
                    "reflect_horizontal",
                    "permute",
                ][..],
            ),
            (
                "vonNeumann",
                4,
                &[
                    "none",
                    "rotate4",
                    "rotate4reflect",
                    "reflect_horizontal",
                    "permute",
                ],
            ),
            (
                "hexagonal",
                6,
                &[
                    "none",
                    "rotate2",
                    "rotate3",
                    "rotate6",
                    "rotate6reflect",
                    "permute",
                ],
            ),
            ("oneDimensional", 2, &["none", "reflect", "permute"]),
        ]);
        let states = 2 + self.below(5);
        let symmetry = self.pick(symmetries);
        let mut text = format!(
            "@RULE {name}\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n"
        );
        for variable in 0..=neighbours {
            let left_out = self.below(3 * states);
            let values = (0..states).filter(|&state| state != left_out);
            let values = Vec::from_iter(values.map(|state| state.to_string()));
            text += &format!("var v{variable}={{{}}}\n", values.join(","));
        }
        // Nothing comes of nothing.
        text += &format!("{}0\n", "0,".repeat(neighbours + 1));
        for _ in 0..12 {
            let mut fields = Vec::from_iter((0..=neighbours).map(|place| match self.below(8) {
                0 | 1 => self.below(states).to_string(),
                // A variable that comes twice has one value.
                2 => "v1".to_owned(),
                _ => format!("v{place}"),
            }));
            fields.push(match self.below(3) {
                0 => fields[self.below(fields.len())].clone(),
                _ => self.below(states).to_string(),
            });
            text += &(fields.join(",") + "\n");
        }
        text
    }

    /// Each depth has three nodes, of which the first leads to state 0 where all is state 0.
    fn tree(&mut self, name: &str) -> String {
        let states = self.pick(&[2, 3, 5, 40]);
        let neighbours = self.pick(&[4, 8]);
        let nodes = 3 * neighbours + 1;
        let mut text = format!(
            "@RULE {name}\n@TREE\nnum_states={states}\nnum_neighbors={neighbours}\nnum_nodes={nodes}\n"
        );
        for node in 0..nodes {
            let depth = node / 3;
            text += &(depth + 1).to_string();
            for state in 0..states {
                let (first, choices) = if depth == 0 {
                    (0, states)
                } else {
                    (3 * (depth - 1), 3)
                };
                let is_empty = node % 3 == 0 && state == 0;
                text += &format!(
                    " {}",
                    first + if is_empty { 0 } else { self.below(choices) }
                );
            }
            text += "\n";
        }
        text
    }
}

/// A lone cell gives birth to one for each neighbour, under a rule of B1.
fn neighbour_count(rule: Rule) -> usize {
    let lone = CellStates::from_iter([(Cell::default(), 1)]);
    states_after(&lone, rule, Topology::Plane, 1).len()
}

pub fn states_in(pattern: &Pattern) -> CellStates {
    let tiles = cells_of(pattern).flattened(&Budget::unlimited()).unwrap();
    tiles.states().collect()
}

pub fn states_on(board: &mut Board) -> CellStates {
    states_in(&board.snapshot(&go()).unwrap())
}

pub fn states_after(
    cells: &CellStates,
    rule: Rule,
    topology: Topology,
    generations: u64,
) -> CellStates {
    (0..generations).fold(cells.clone(), |cells, _| {
        sparse::step_states(&cells, rule, topology, &go()).unwrap()
    })
}

/// The cells that a population counts.
pub fn counted_in(cells: &CellStates, rule: Rule) -> LiveCells {
    let is_counted = |state: u8| !has_marks(rule) || state % 2 == 1;
    let counted = cells.iter().filter(|(_, state)| is_counted(**state));
    counted.map(|(cell, _)| *cell).collect()
}

fn has_marks(rule: Rule) -> bool {
    let name = rule.to_string();
    name.ends_with("History") || name.ends_with("Super")
}

fn positions_in(area: Rect) -> impl Iterator<Item = Cell> {
    (area.top..area.bottom).flat_map(move |y| (area.left..area.right).map(move |x| Cell::new(x, y)))
}

/// The same cells, with the corner of their bounds at the origin.
pub fn from_corner(cells: &CellStates) -> CellStates {
    let left = cells.keys().map(|cell| cell.x).min().unwrap_or(0);
    let top = cells.keys().map(|cell| cell.y).min().unwrap_or(0);
    let moved = |cell: &Cell| Cell::new(cell.x - left, cell.y - top);
    cells
        .iter()
        .map(|(cell, state)| (moved(cell), *state))
        .collect()
}

/// A third of the cells are in state 1, and a sixth in any state.
pub fn random_states(area: Rect, rule: Rule, seed: u64) -> CellStates {
    let mut dice = Dice::new(seed);
    let states = positions_in(area).map(|cell| match dice.below(6) {
        0 | 1 => (cell, 1),
        2 => (cell, dice.below(rule.states().into()) as u8),
        _ => (cell, 0),
    });
    states.filter(|&(_, state)| state != 0).collect()
}

/// It fills the board, and is small where that is endless.
pub fn state_soup(rule: Rule, topology: Topology, seed: u64) -> Pattern {
    let cells = random_states(field_of(topology, 15), rule, seed);
    let pattern = Pattern::from_states(cells, rule).unwrap();
    pattern.with_topology(topology).unwrap()
}

#[track_caller]
pub fn assert_same_states(found: &CellStates, expected: &CellStates, what: &str) {
    let cells = found.keys().chain(expected.keys());
    let outcomes = cells.map(|cell| ((cell.y, cell.x), found.get(cell), expected.get(cell)));
    let first = outcomes
        .filter(|(_, found, expected)| found != expected)
        .min();
    assert_eq!(first, None, "{what}: ((y, x), found, expected)");
}

/// As `assert_all_conform`, with strokes of every state.
pub fn assert_states_conform(setups: &[Setup], pattern: &Pattern, script: &Script) {
    let rule = pattern.rule();
    let topology = pattern.topology();
    let mut boards: Vec<Board> = setups.iter().map(|setup| start(pattern, setup)).collect();
    let mut model = states_in(pattern);
    for &(generations, edit, place, seed) in script {
        model = states_after(&model, rule, topology, generations);
        let area = area_to_edit(field_of(topology, 30), place);
        for board in &mut boards {
            let what = format!(
                "{rule} on {topology} and {}, {generations} after generation {}",
                board.kind(),
                board.generation()
            );
            board.advance(generations, &go()).unwrap();
            assert_holds(board, &model, area, &what);
        }
        model = edit_states(&mut boards, model, edit, area, seed);
    }
    for board in &mut boards {
        assert_same_states(&states_on(board), &model, "after the last edit");
    }
}

/// Checks every way of looking at a board.
fn assert_holds(board: &mut Board, model: &CellStates, area: Rect, what: &str) {
    let rule = board.rule();
    let topology = board.topology();
    assert_same_states(&states_on(board), model, what);
    let occupied: LiveCells = model.keys().copied().collect();
    let count = board.count().unwrap();
    assert_eq!(
        count.population,
        counted_in(model, rule).len() as u128,
        "{what}"
    );
    assert_eq!(count.bounds, bounds_of(&occupied), "{what}");
    let mut inside = model.clone();
    inside.retain(|&cell, _| area.contains(cell));
    assert_same_states(
        &board.cells_in(area).unwrap().states().collect(),
        &inside,
        what,
    );

    let is_live = |state: u8| state == 1 || (has_marks(rule) && state % 2 == 1);
    let live = occupied
        .iter()
        .copied()
        .filter(|cell| is_live(model[cell]))
        .collect();
    for level in [1, 4, 6, 10] {
        let shown = count
            .bounds
            .filter(|_| topology == Topology::Plane)
            .unwrap_or(field_of(topology, 200));
        let region = BlockRect::over(topology, shown, level).unwrap();
        let map = board.density(region, Layers::CellsAndLive).unwrap();
        assert!(
            map.counts == counts_by_block(&occupied, region, topology),
            "{what}, level {level}"
        );
        assert!(
            map.live == Some(counts_by_block(&live, region, topology)),
            "{what}, level {level}"
        );
    }
}

/// Edits the boards, and gives the model after the same edit.
fn edit_states(
    boards: &mut [Board],
    mut model: CellStates,
    edit: u8,
    area: Rect,
    seed: u64,
) -> CellStates {
    let mut stroke = random_states(area, boards[0].rule(), seed);
    let soup = Soup {
        seed,
        density: Density::HALF,
        area,
    };
    let before = model.clone();
    if matches!(edit, FLIP | CLEAR | FILL) {
        model.retain(|&cell, _| !area.contains(cell));
    }
    match edit {
        PAINT_LIVE | FLIP => model.extend(&stroke),
        PAINT_DEAD => model.retain(|cell, _| !stroke.contains_key(cell)),
        FILL => model.extend(soup_cells(soup).into_iter().map(|cell| (cell, 1))),
        _ => {}
    }
    if edit == FLIP {
        let state_in = |cells: &CellStates, cell| cells.get(&cell).copied().unwrap_or(0);
        let flip_of = |cell| (cell, state_in(&before, cell) ^ state_in(&model, cell));
        stroke = positions_in(area).map(flip_of).collect();
    }
    let stroke = Arc::new(TileMap::from_iter(stroke));
    for board in boards {
        apply_edit(board, edit, &stroke, soup);
    }
    model
}

/// The conformance check for some seeded rules of a family, on each of these boards.
pub fn assert_family_conforms(
    setups: &[Setup],
    family: StateFamily,
    topologies: &[Topology],
    rules: u32,
) {
    let generations = prop_oneof![1..4u64, 1..14u64];
    let line = (generations, 0..NO_EDIT - 1, any::<[u16; 4]>(), any::<u64>());
    let cases = (0..1_000_000u64, prop::collection::vec(line, 3));
    for_all(rules, cases, |(seed, mut script)| {
        let rule = family.rule(seed);
        for &topology in topologies {
            // Such a pattern grows by its range in each generation.
            if family.has_range() && topology == Topology::Plane {
                script.iter_mut().for_each(|line| line.0 = line.0.min(2));
            }
            assert_states_conform(setups, &state_soup(rule, topology, seed), &script);
        }
    });
}
