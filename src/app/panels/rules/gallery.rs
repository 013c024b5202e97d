//! A dozen neighbours of the board's rule, each running the same small soup.

use crate::analysis::{NearbyRule, neighbours_of};
use crate::app::action::Action;
use crate::app::context::UiContext;
use crate::app::look;
use crate::app::notices::sentence;
use crate::app::panels::thumbnails;
use crate::app::panels::widgets::set_accessible_name;
use crate::document::{RuleChange, Thumbnail};
use crate::engine::{Board, EngineKind, Setup};
use crate::host::{Duration, Inbox, Instant, Outbox, Task, channel, delay};
use crate::life::{Budget, Density, Pattern, Progress, Result, Rule, Size, Soup};
use crate::render::Picture;
use egui::{
    Role, Sense, Stroke, StrokeKind, TextStyle, TextWrapMode, TextureHandle, Ui, WidgetText, vec2,
};
use std::sync::mpsc::{self, Receiver, Sender};

const RULES: usize = 12;
const COLUMNS: usize = 4;
/// In cells and in points, so that a cell is a point.
const SIDE: u32 = 64;
const LABEL_HEIGHT: f32 = 18.0;
const MOST_BYTES: u64 = 16 << 20;
/// After this many generations the soup has shown what it will, and the task ends.
const GENERATIONS: u64 = 1200;

/// How the boards run. An even number of generations holds blinkers still.
#[derive(Clone, Copy, PartialEq)]
struct Tempo {
    interval: Duration,
    generations: u64,
}

const LIVELY: Tempo = Tempo {
    interval: Duration::from_millis(80),
    generations: 2,
};
const CALM: Tempo = Tempo {
    interval: Duration::from_millis(400),
    generations: 10,
};

struct Exhibit {
    neighbour: NearbyRule,
    cells: Option<TextureHandle>,
    changes: Option<TextureHandle>,
}

/// One board's live cells, and those of them that its last picture lacked.
struct ExhibitPicture {
    cells: Thumbnail,
    changes: Thumbnail,
}

pub struct Gallery {
    /// The rule whose neighbours these are.
    centre: Rule,
    tempo: Tempo,
    exhibits: Result<Vec<Exhibit>>,
    pictures: Receiver<Vec<ExhibitPicture>>,
    /// The task waits to hear that its last pictures have been taken, so a gallery that is out of
    /// sight takes no time. It ends when this is dropped.
    receipts: Outbox<()>,
}

fn tempo_for(context: &UiContext<'_>) -> Tempo {
    if context.settings.limits_flashing {
        CALM
    } else {
        LIVELY
    }
}

impl Gallery {
    /// Each has another dozen, and another soup.
    pub fn new(egui: &egui::Context, context: &UiContext<'_>, budget: &Budget) -> Self {
        let centre = context.status.rule;
        let tempo = tempo_for(context);
        let seed = Soup::fresh_seed();
        let rules =
            neighbours_of(centre, seed).map(|rules| Vec::from_iter(rules.into_iter().take(RULES)));
        let (sender, pictures) = mpsc::channel();
        let (receipts, taken) = channel();
        if let Ok(rules) = rules.clone() {
            let show = GalleryShow {
                soups: Vec::from_iter(
                    rules
                        .iter()
                        .map(|other| soup_for(other.rule, context.settings.density, seed)),
                ),
                budget: budget.part(MOST_BYTES),
                tempo,
            };
            let egui = egui.clone();
            Task::spawn_loop(async move || {
                if let Err(error) = show.run(&sender, &taken, &egui).await {
                    log::info!("the gallery has stopped: {error}");
                }
            });
        }
        let unpainted = |neighbour| Exhibit {
            neighbour,
            cells: None,
            changes: None,
        };
        Self {
            centre,
            tempo,
            exhibits: rules.map(|rules| rules.into_iter().map(unpainted).collect()),
            pictures,
            receipts,
        }
    }

    pub fn suits(&self, context: &UiContext<'_>) -> bool {
        self.centre == context.status.rule && self.tempo == tempo_for(context)
    }

    pub fn show(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let exhibits = match &mut self.exhibits {
            Ok(exhibits) => exhibits,
            Err(error) => {
                ui.weak(sentence(&format!("{error}.")));
                return;
            }
        };
        let pictures = self.pictures.try_recv().unwrap_or_default();
        if !pictures.is_empty() {
            self.receipts.send(());
        }
        for (exhibit, picture) in exhibits.iter_mut().zip(&pictures) {
            thumbnails::update_texture(ui.ctx(), &mut exhibit.cells, &picture.cells);
            thumbnails::update_texture(ui.ctx(), &mut exhibit.changes, &picture.changes);
        }
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        for row in exhibits.chunks(COLUMNS) {
            ui.horizontal(|ui| row.iter().for_each(|exhibit| exhibit.show(ui, actions)));
        }
    }
}

impl Exhibit {
    fn show(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        // The frame takes a point on each side.
        let side = SIDE as f32 + 2.0;
        let (area, response) =
            ui.allocate_exact_size(vec2(side, side + LABEL_HEIGHT), Sense::click());
        let name = self.neighbour.rule.to_string();
        set_accessible_name(&response, Role::Button, &format!("Take {name}"));
        let picture = area.with_max_y(area.top() + side);
        thumbnails::paint_picture_frame(ui, picture);
        let palette = look::palette(ui);
        for (texture, ink) in [
            (&self.cells, palette.still()),
            (&self.changes, palette.changing),
        ] {
            if let Some(texture) = texture {
                thumbnails::paint_layer(ui, picture, texture, ink);
            }
        }
        if response.hovered() || response.has_focus() {
            let stroke = Stroke::new(2.0, ui.visuals().hyperlink_color);
            ui.painter()
                .rect_stroke(picture, 3.0, stroke, StrokeKind::Inside);
        }
        let label = WidgetText::from(&self.neighbour.change).into_galley(
            ui,
            Some(TextWrapMode::Truncate),
            side,
            TextStyle::Body,
        );
        ui.painter().galley(
            picture.left_bottom() + vec2(1.0, 1.0),
            label,
            ui.visuals().text_color(),
        );
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        if response.on_hover_text(name).clicked() {
            actions.push(Action::Hunt(RuleChange::To(self.neighbour.rule)));
        }
    }
}

/// A rule of long range needs a board that its neighbourhood fits on.
fn soup_for(rule: Rule, density: Density, seed: u64) -> Pattern {
    let side = SIDE.max(4 * rule.range());
    Pattern::soup(Size::square(side), density, seed).with_rule(rule)
}

/// The gallery's task.
struct GalleryShow {
    soups: Vec<Pattern>,
    budget: Budget,
    tempo: Tempo,
}

impl GalleryShow {
    async fn run(
        self,
        pictures: &Sender<Vec<ExhibitPicture>>,
        taken: &Inbox<()>,
        egui: &egui::Context,
    ) -> Result<()> {
        let setup = Setup {
            engine: EngineKind::Tiles,
            budget: self.budget,
            ..Setup::default()
        };
        let progress = Progress::default();
        let boards = self
            .soups
            .iter()
            .map(|soup| Board::new(soup, &setup, &progress));
        let mut boards = boards.collect::<Result<Vec<Board>>>()?;
        let mut earlier = vec![Thumbnail::default(); boards.len()];
        for _ in 0..GENERATIONS / self.tempo.generations {
            let began = Instant::now();
            let mut thumbnails = Vec::new();
            for (board, earlier) in boards.iter_mut().zip(&mut earlier) {
                board.advance(self.tempo.generations, &progress)?;
                let picture = Picture::within(board.topology().area(), SIDE)?;
                let cells = Thumbnail::of(picture, board)?;
                let pairs = cells.shades.iter().zip(&earlier.shades);
                let changes = Thumbnail {
                    width: cells.width,
                    shades: pairs
                        .map(|(&now, &before)| now.saturating_sub(before))
                        .collect(),
                };
                earlier.clone_from(&cells);
                thumbnails.push(ExhibitPicture { cells, changes });
            }
            let work = began.elapsed();
            pictures.send(thumbnails).ok();
            egui.request_repaint_after(Duration::from_micros(1));
            // Slow rules take at most half of the time.
            delay(self.tempo.interval.saturating_sub(work).max(work)).await;
            if taken.next(None).await.is_err() {
                break;
            }
        }
        Ok(())
    }
}
