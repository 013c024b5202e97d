//! Random actions on a document, each checked against a plain model of sparse sets.

use super::*;

#[derive(Clone)]
struct State {
    generation: u64,
    live: LiveCells,
    rule: Rule,
    topology: Topology,
}

/// The board at the start and after each edit, and the present generation.
#[derive(Clone)]
struct Model {
    states: Vec<State>,
    generation: u64,
}

impl Model {
    fn starting(live: LiveCells, rule: Rule, topology: Topology) -> Self {
        Self {
            states: vec![State {
                generation: 0,
                live,
                rule,
                topology,
            }],
            generation: 0,
        }
    }

    fn now(&self) -> State {
        let last = self
            .states
            .iter()
            .rfind(|state| state.generation <= self.generation)
            .unwrap();
        let live = stepped(
            &last.live,
            last.rule,
            last.topology,
            self.generation - last.generation,
        );
        State {
            generation: self.generation,
            live,
            ..last.clone()
        }
    }

    fn edited(&self, state: State) -> Self {
        let past = self
            .states
            .iter()
            .filter(|state| state.generation <= self.generation)
            .cloned();
        Self {
            states: past.chain([state]).collect(),
            generation: self.generation,
        }
    }
}

fn located(cell: Cell, topology: Topology) -> Option<Cell> {
    let area = area_of(topology);
    match topology {
        Topology::Wrap(_) => Some(Cell::new(
            area.left + (cell.x - area.left).rem_euclid(area.width()),
            area.top + (cell.y - area.top).rem_euclid(area.height()),
        )),
        _ => Some(cell).filter(|&cell| area.contains(cell)),
    }
}

/// `LIFEBOARD_LONG_DAY=actions,seed` makes it longer or different.
pub fn run(setup: &Setup, engines: &[EngineKind], usual_actions: u64) {
    let asked = std::env::var("LIFEBOARD_LONG_DAY").unwrap_or(format!("{usual_actions},1"));
    let (actions, mut seed): (u64, u64) = asked
        .split_once(',')
        .map(|(a, b)| (a.parse().unwrap(), b.parse().unwrap()))
        .unwrap();
    let mut below = move |limit: u64| {
        seed = seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) % limit
    };
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(Some(folder.path().to_owned()));
    let first = soup(Topology::Wrap(size(40, 33)), 1);
    let mut document = Document::new(first.clone(), setup, &go()).unwrap();
    let mut model = Model::starting(live_in(&first), Rule::LIFE, first.topology());
    let (mut undos, mut redos, mut saved) =
        (Vec::<Model>::new(), Vec::<Model>::new(), None::<Model>);

    for turn in 0..actions {
        let (now, action) = (model.now(), below(16));
        let area = rect(
            below(60) as i64 - 30,
            below(60) as i64 - 30,
            1 + below(9) as i64,
            1 + below(9) as i64,
        );
        let covered: LiveCells = soup_cells(Soup {
            seed: 0,
            density: Density::new(1.0).unwrap(),
            area,
        })
        .iter()
        .filter_map(|&cell| located(cell, now.topology))
        .collect();
        let with = |live: LiveCells| {
            model.edited(State {
                live,
                ..now.clone()
            })
        };
        let after = match action {
            0..=2 if model.generation < 150 => {
                model.generation += 1 + below(20);
                document.go_to(model.generation, &go()).unwrap();
                None
            }
            0..=3 => {
                model.generation = below(model.generation + 1);
                document.go_to(model.generation, &go()).unwrap();
                None
            }
            4 | 5 => {
                let line: Vec<Cell> = (0..area.width())
                    .map(|step| Cell::new(area.left + step, area.top + step / 2))
                    .collect();
                document.begin_stroke(line[0], Brush::Toggle).unwrap();
                line[1..]
                    .chunks(3)
                    .for_each(|cells| document.extend_stroke(cells).unwrap());
                let stroke: LiveCells = line
                    .iter()
                    .filter_map(|&cell| located(cell, now.topology))
                    .collect();
                let erases =
                    located(line[0], now.topology).is_some_and(|cell| now.live.contains(&cell));
                Some(if erases {
                    &now.live - &stroke
                } else {
                    &now.live | &stroke
                })
                .filter(|live| *live != now.live)
                .map(with)
            }
            6 => {
                document.clear_area(area, &go()).unwrap();
                (!covered.is_empty()).then(|| with(&now.live - &covered))
            }
            7 | 8 => {
                let is_undo = action == 7 || below(2) == 0;
                if is_undo {
                    document.undo(&go())
                } else {
                    document.redo(&go())
                }
                .unwrap();
                let (from, to) = if is_undo {
                    (&mut undos, &mut redos)
                } else {
                    (&mut redos, &mut undos)
                };
                to.extend(from.pop().map(|other| std::mem::replace(&mut model, other)));
                None
            }
            9 => {
                let rule = ["B3/S23", "B36/S23", "B3678/S34678", "B3/S023"][below(4) as usize]
                    .parse()
                    .unwrap();
                document.change(Change::Rule(rule), &go()).unwrap();
                Some(model.edited(State {
                    rule,
                    ..now.clone()
                }))
            }
            10 => {
                let size =
                    [size(40, 33), size(129, 20), size(7, 64), size(64, 64)][below(4) as usize];
                let topology = [Topology::Wrap(size), Topology::Dead(size), Topology::Plane]
                    [below(3) as usize];
                let live: LiveCells = now
                    .live
                    .iter()
                    .copied()
                    .filter(|&cell| area_of(topology).contains(cell))
                    .collect();
                assert_eq!(document.would_cut(topology).unwrap(), live != now.live);
                document.change(Change::Topology(topology), &go()).unwrap();
                Some(model.edited(State {
                    live,
                    topology,
                    ..now.clone()
                }))
            }
            11 => {
                let engine = engines[below(engines.len() as u64) as usize];
                let is_plane = now.topology == Topology::Plane;
                let suits = engine
                    != if is_plane {
                        EngineKind::Gpu
                    } else {
                        EngineKind::Hashlife
                    };
                assert_eq!(document.timeline.set_engine(engine, &go()).is_ok(), suits);
                None
            }
            12 => {
                let label = Label {
                    name: "kept".to_owned(),
                    generation: document.generation(),
                    ..Label::default()
                };
                let cells = (below(2) == 0).then(|| document.board().snapshot().unwrap());
                store
                    .save(
                        &Save {
                            label,
                            recipe: document.timeline.recipe().clone(),
                            now: cells,
                        },
                        &go(),
                    )
                    .unwrap();
                saved = Some(model.clone());
                None
            }
            13 => saved.clone().inspect(|_| {
                let save = store
                    .load(
                        &store.path_of("kept").unwrap(),
                        &formats::ReadOptions::within(&Budget::new(1 << 30)),
                    )
                    .unwrap();
                document
                    .resume(&save.recipe, save.label.generation, save.now, &go())
                    .unwrap();
            }),
            14 => {
                document.reset(&go()).unwrap();
                let states: Vec<State> = model
                    .states
                    .iter()
                    .filter(|state| state.generation == 0)
                    .cloned()
                    .collect();
                (model.generation > 0 || states.len() < model.states.len()).then_some(Model {
                    states,
                    generation: 0,
                })
            }
            _ => {
                let fresh = soup(now.topology, below(1000)).with_rule(now.rule);
                document.open(fresh.clone(), &go()).unwrap();
                Some(Model::starting(live_in(&fresh), now.rule, now.topology))
            }
        };
        if let Some(after) = after {
            undos.push(std::mem::replace(&mut model, after));
            undos.drain(..undos.len().saturating_sub(1000));
            redos.clear();
        }
        let (expected, what) = (model.now(), format!("action {action} at turn {turn}"));
        let board = document.board();
        assert_eq!(
            (board.generation(), board.rule(), board.topology()),
            (expected.generation, expected.rule, expected.topology),
            "{what}"
        );
        assert_same(&live_on(board), &expected.live, &what);
        assert_eq!(
            (document.can_undo(), document.can_redo()),
            (!undos.is_empty(), !redos.is_empty()),
            "{what}"
        );
    }
}
