//! Random commands to the document, each checked against a plain model of sparse sets. At random
//! moments it quits and starts again, and everything that was made must then be among the saves.

use super::driver::{Driver, recent_saves, scratch_store};
use super::*;
use std::collections::BTreeMap;
use std::time::Duration;

/// Recent holds only so many boards, so what is owed is checked at least this often.
const LONGEST_SITTING: u64 = 40;

/// A board at the start of its run, or just after an edit.
#[derive(Clone, PartialEq)]
struct State {
    generation: u64,
    live: LiveCells,
    rule: Rule,
    topology: Topology,
}

impl State {
    fn of(pattern: &Pattern) -> Self {
        Self {
            generation: 0,
            live: live_in(pattern),
            rule: pattern.rule(),
            topology: pattern.topology(),
        }
    }

    fn at(&self, generation: u64) -> Self {
        let live = stepped(
            &self.live,
            self.rule,
            self.topology,
            generation - self.generation,
        );
        Self {
            generation,
            live,
            ..*self
        }
    }

    fn with_cells(&self, live: LiveCells) -> Self {
        Self { live, ..*self }
    }

    fn on(&self, topology: Topology) -> Self {
        let live = inside(&self.live, area_of(topology));
        Self {
            live,
            topology,
            ..*self
        }
    }

    fn after(&self, change: &Change) -> Self {
        let without = |area| &self.live - &inside(&self.live, area);
        match change {
            Change::Flip(cells) => self.with_cells(&self.live ^ &cells.cells().collect()),
            Change::Paint(..) => unreachable!("the window keeps what it paints as flips"),
            Change::Clear(area) => self.with_cells(without(*area)),
            Change::Fill(soup) => self.with_cells(&without(soup.area) | &soup_cells(*soup)),
            Change::Rule(rule) => Self {
                rule: *rule,
                ..self.clone()
            },
            Change::Topology(topology) => self.on(*topology),
        }
    }
}

fn inside(cells: &LiveCells, area: Rect) -> LiveCells {
    cells
        .iter()
        .copied()
        .filter(|&cell| area.contains(cell))
        .collect()
}

/// Where some positions lie on the board.
fn located(cells: impl IntoIterator<Item = Cell>, topology: Topology) -> LiveCells {
    let area = area_of(topology);
    let wrapped = |cell: Cell| {
        let x = area.left + (cell.x - area.left).rem_euclid(area.width());
        let y = area.top + (cell.y - area.top).rem_euclid(area.height());
        Cell::new(x, y)
    };
    match topology {
        Topology::Wrap(_) => cells.into_iter().map(wrapped).collect(),
        _ => inside(&cells.into_iter().collect(), area),
    }
}

#[derive(Clone)]
struct Model {
    /// The turn at which the board was opened.
    board: u64,
    origin: State,
    /// By the turn that made them.
    edits: BTreeMap<u64, State>,
    generation: u64,
}

impl Model {
    fn opened(turn: u64, origin: State) -> Self {
        Self {
            board: turn,
            origin,
            edits: BTreeMap::new(),
            generation: 0,
        }
    }

    fn now(&self) -> State {
        let last = self
            .edits
            .values()
            .rfind(|state| state.generation <= self.generation);
        last.unwrap_or(&self.origin).at(self.generation)
    }

    /// Back at a generation, without the edits that were made after it.
    fn cut_at(&self, generation: u64) -> Self {
        let mut cut = Self {
            generation,
            ..self.clone()
        };
        cut.edits.retain(|_, state| state.generation <= generation);
        cut
    }
}

struct Day {
    random: u64,
    turn: u64,
    model: Model,
    undos: Vec<Model>,
    redos: Vec<Model>,
    named_save: Option<Model>,
    /// What has been made since the last start, and not undone, by the turn that made it.
    owed: BTreeMap<u64, State>,
}

/// `LIFEBOARD_LONG_DAY=actions,seed` makes it longer or different.
pub fn run(setup: &Setup, engines: &[EngineKind], usual_actions: u64) {
    let asked = std::env::var("LIFEBOARD_LONG_DAY").unwrap_or(format!("{usual_actions},1"));
    let (actions, seed) = asked.split_once(',').unwrap();
    let (store, _folder) = scratch_store();
    let first = soup(Topology::Wrap(size(40, 33)), 1);
    let mut day = Day {
        random: seed.parse().unwrap(),
        turn: 0,
        model: Model::opened(0, State::of(&first)),
        undos: Vec::new(),
        redos: Vec::new(),
        named_save: None,
        owed: BTreeMap::new(),
    };
    let start = Start::Fresh {
        recipe: Recipe::new(first),
        plays: false,
        is_kept: true,
    };
    let mut driver = Driver::starting(start, setup, &store);
    let mut last_start = 0;

    for turn in 1..=actions.parse().unwrap() {
        day.turn = turn;
        if day.below(20) == 0 || turn - last_start == LONGEST_SITTING {
            driver = day.quit_and_start_again(driver);
            last_start = turn;
        } else {
            day.act(&mut driver, engines);
        }
        day.check(&mut driver);
        // Sometimes there is time for an autosave, and sometimes not.
        let pause = [0, 0, 100, 1000][day.below(4) as usize];
        driver.wait(Duration::from_millis(pause));
    }
}

impl Day {
    fn below(&mut self, limit: u64) -> u64 {
        self.random = self
            .random
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.random >> 33) % limit
    }

    fn any_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }

    fn any_area(&mut self) -> Rect {
        let [x, y, width, height] = [60, 60, 9, 9].map(|limit| self.below(limit) as i64);
        rect(x - 30, y - 30, width + 1, height + 1)
    }

    /// Takes a step that Undo can take back.
    fn move_to(&mut self, model: Model) {
        self.undos.push(std::mem::replace(&mut self.model, model));
        self.redos.clear();
    }

    fn note_edit(&mut self, state: State) {
        let mut edited = self.model.cut_at(self.model.generation);
        edited.edits.insert(self.turn, state);
        self.move_to(edited);
    }

    fn act(&mut self, driver: &mut Driver, engines: &[EngineKind]) {
        match self.below(19) {
            0..=2 if self.model.generation < 150 => {
                self.model.generation += 1 + self.below(20);
                driver.travel(Travel::To(self.model.generation));
            }
            0..=3 => {
                self.model.generation = self.below(self.model.generation + 1);
                driver.travel(Travel::To(self.model.generation));
            }
            4 | 5 => self.draw(driver),
            6 => self.clear_area(driver),
            7 | 8 => self.undo(driver),
            9 => self.redo(driver),
            10 => self.change_rule(driver),
            11 => self.change_topology(driver),
            12 => {
                let engine = self.any_of(engines);
                let topology = self.model.now().topology;
                let is_unsuited = match engine {
                    EngineKind::Gpu => matches!(topology, Topology::Plane | Topology::Tube(_)),
                    EngineKind::Hashlife => topology != Topology::Plane,
                    _ => false,
                };
                let failure = driver.attempt(Command::SetEngine(engine));
                assert_eq!(failure.is_some(), is_unsuited, "{failure:?}");
            }
            13 => {
                let name = "kept".to_owned();
                driver.run(Command::Saves(SavesCommand::Name {
                    name,
                    renamed: None,
                    may_replace: true,
                }));
                self.named_save = Some(self.model.clone());
            }
            14 => {
                let Some(saved) = self.named_save.clone() else {
                    return;
                };
                let path = driver.store.path_of("kept").unwrap();
                driver.run(Command::Saves(SavesCommand::Load(path)));
                self.move_to(Model {
                    board: self.turn,
                    ..saved
                });
            }
            15 => self.reset(driver),
            16 => self.paste(driver),
            17 => {
                driver.run(Command::ClearBoard);
                let blank = State {
                    generation: 0,
                    ..self.model.now().with_cells(LiveCells::default())
                };
                self.move_to(Model::opened(self.turn, blank));
            }
            _ => {
                let size = size(40, 33);
                let density = Density::HALF;
                let seed = self.below(1000);
                let source = Source::Soup {
                    size,
                    density,
                    seed,
                    rule: Rule::LIFE,
                };
                driver.run(Command::Open {
                    source,
                    plays: false,
                });
                self.move_to(Model::opened(
                    self.turn,
                    State::of(&Pattern::soup(size, density, seed)),
                ));
            }
        }
        driver.settle();
    }

    /// It only submits its commands, so a quit can come before they are done.
    fn draw(&mut self, driver: &mut Driver) {
        let area = self.any_area();
        let now = self.model.now();
        let along = |step| Cell::new(area.left + step, area.top + step / 2);
        let line: Vec<Cell> = (0..area.width()).map(along).collect();
        driver.submit(Command::Edit(Edit::BeginStroke(line[0], Brush::PLAIN)));
        for cells in line[1..].chunks(3) {
            driver.submit(Command::Edit(Edit::ExtendStroke(cells.to_vec())));
        }
        let erases = !located([line[0]], now.topology).is_disjoint(&now.live);
        let stroke = located(line, now.topology);
        let live = if erases {
            &now.live - &stroke
        } else {
            &now.live | &stroke
        };
        if live != now.live {
            self.note_edit(now.with_cells(live));
        }
    }

    /// It only submits its command, as `draw` does.
    fn paste(&mut self, driver: &mut Driver) {
        let text = format!(
            "x = 0, y = 0, rule = B3/S23\n{}o$b{}o!",
            1 + self.below(9),
            1 + self.turn % 50
        );
        let origin = State::of(&text.parse().unwrap());
        driver.submit(Command::Open {
            source: Source::Pasted(text),
            plays: false,
        });
        self.owed.insert(self.turn, origin.clone());
        self.move_to(Model::opened(self.turn, origin));
    }

    fn clear_area(&mut self, driver: &mut Driver) {
        let area = self.any_area();
        let now = self.model.now();
        driver.edit(Edit::Clear(area));
        let full = Soup {
            seed: 0,
            density: Density::new(1.0).unwrap(),
            area,
        };
        let covered = located(soup_cells(full), now.topology);
        if !covered.is_empty() {
            self.note_edit(now.with_cells(&now.live - &covered));
        }
    }

    fn change_rule(&mut self, driver: &mut Driver) {
        let rule = self
            .any_of(&[
                "B3/S23",
                "B36/S23",
                "B3678/S34678",
                "B3/S023",
                "tlife",
                "B2/S34H",
            ])
            .parse()
            .unwrap();
        let now = self.model.now();
        driver.edit(Edit::SetRule(rule));
        if rule != now.rule {
            self.note_edit(State { rule, ..now });
        }
    }

    fn change_topology(&mut self, driver: &mut Driver) {
        let size = self.any_of(&[size(40, 33), size(129, 20), size(7, 64), size(64, 64)]);
        let topology = self.any_of(&[
            Topology::Wrap(size),
            Topology::Dead(size),
            Topology::Plane,
            Edges::Klein.with_size(size),
            Edges::Tube.with_size(size),
        ]);
        let now = self.model.now();
        let after = now.on(topology);
        driver.events.clear();
        driver.run(Command::Reshape(BoardShape::Exactly(topology)));
        let was_asked = driver
            .events
            .iter()
            .any(|event| matches!(event, Event::WouldCutCells(_)));
        assert_eq!(was_asked, after.live != now.live);
        if was_asked {
            driver.edit(Edit::SetTopology(topology));
        }
        if topology != now.topology {
            self.note_edit(after);
        }
    }

    fn reset(&mut self, driver: &mut Driver) {
        driver.travel(Travel::Reset);
        let mut start = self.model.cut_at(0);
        if self.model.generation == 0 && start.edits.len() == self.model.edits.len() {
            return;
        }
        let State { rule, topology, .. } = self.model.now();
        let first = start.now();
        if (rule, topology) != (first.rule, first.topology) {
            let with_settings = State {
                rule,
                ..first.on(topology)
            };
            start.edits.insert(self.turn, with_settings);
        }
        self.move_to(start);
    }

    fn undo(&mut self, driver: &mut Driver) {
        driver.travel(Travel::Undo);
        let Some(before) = self.undos.pop() else {
            return;
        };
        let undone = std::mem::replace(&mut self.model, before);
        // An edit that is undone is no longer owed. A whole board that is left this way still is.
        if undone.board == self.model.board {
            for turn in undone.edits.keys() {
                self.owed.remove(turn);
            }
        }
        self.redos.push(undone);
    }

    fn redo(&mut self, driver: &mut Driver) {
        driver.travel(Travel::Redo);
        if let Some(after) = self.redos.pop() {
            self.undos.push(std::mem::replace(&mut self.model, after));
        }
    }

    fn quit_and_start_again(&mut self, mut driver: Driver) -> Driver {
        let moment = self.below(4);
        match moment {
            0 => self.draw(&mut driver),
            1 => self.paste(&mut driver),
            2 => driver.submit(Command::Travel(Travel::To(self.below(150)))),
            _ => {}
        }
        for _ in 0..self.below(4) {
            driver.tick();
        }
        let driver = driver.restart();
        if moment == 2 {
            // The jump was cut short anywhere. The cells are still checked against the model.
            self.model.generation = driver.status.generation;
        }
        self.undos.clear();
        self.redos.clear();
        self.owed.extend(self.model.edits.clone());
        self.check_owed(&driver.store);
        driver
    }

    /// Replays the saves plainly, newest first, until all that is owed has been seen.
    fn check_owed(&mut self, store: &Store) {
        for save in recent_saves(store) {
            if self.owed.is_empty() {
                return;
            }
            let mut state = State::of(&save.recipe.origin);
            self.owed.retain(|_, owed| *owed != state);
            for step in &save.recipe.steps {
                state = state.at(step.generation).after(&step.change);
                self.owed.retain(|_, owed| *owed != state);
            }
        }
        let lost: Vec<&u64> = self.owed.keys().collect();
        assert!(
            lost.is_empty(),
            "at turn {}, the work of turns {lost:?} is lost",
            self.turn
        );
    }

    fn check(&mut self, driver: &mut Driver) {
        let expected = self.model.now();
        let turn = format!("turn {}", self.turn);
        assert_same(&driver.cells(), &expected.live, &turn);
        let status = &driver.status;
        assert_eq!(status.generation, expected.generation, "{turn}");
        assert_eq!(status.rule, expected.rule, "{turn}");
        assert_eq!(status.topology, expected.topology, "{turn}");
        assert_eq!(
            status.population,
            Some(expected.live.len() as u128),
            "{turn}"
        );
        assert_eq!(status.can_undo, !self.undos.is_empty(), "{turn}");
        assert_eq!(status.can_redo, !self.redos.is_empty(), "{turn}");

        let samples = status.curve.samples();
        let sample = samples[self.below(samples.len() as u64) as usize];
        let then = Model {
            generation: sample.generation,
            ..self.model.clone()
        }
        .now();
        assert_eq!(
            sample.population,
            then.live.len() as u128,
            "{turn}, {sample:?}"
        );
        self.owed.extend(self.model.edits.clone());
    }
}
