//! What lies over the board: notices, progress, hints, the selection's buttons and the minimap.

use crate::app::action::{Action, Tab};
use crate::app::{App, Mode, look};
use crate::document::Thumbnail;
use crate::life::{Rect, Transform};
use egui::{Align2, Area, Frame, Id, Order, Sense, Stroke, Ui, vec2};
use std::sync::Arc;
use std::time::Duration;

/// Work that ends sooner than this is not worth showing.
const NOTICEABLE: Duration = Duration::from_millis(350);

pub struct Minimap {
    overview: Arc<(Rect, Thumbnail)>,
    texture: egui::TextureHandle,
}

fn card(ui: &Ui, name: &str, area: egui::Rect, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let place = corner.pos_in_rect(&area.shrink(10.0));
    Area::new(Id::unique(name))
        .order(Order::Middle)
        .pivot(corner)
        .fixed_pos(place)
        .fade_in(false)
        .show(ui.ctx(), |ui| {
            ui.set_max_width((area.width() - 40.0).clamp(100.0, 700.0));
            Frame::popup(ui.style())
                .shadow(egui::Shadow::NONE)
                .show(ui, contents);
        });
}

pub fn show(app: &mut App, ui: &Ui) {
    let area = if app.mode == Mode::Learn {
        ui.ctx().content_rect()
    } else {
        app.view.inputs[0].area
    };
    let lifetime = |text: &str| Duration::from_millis(4000 + 60 * text.len() as u64);
    app.notices
        .retain(|(text, since)| since.elapsed() < lifetime(text));
    let busy = app
        .status
        .busy
        .filter(|(doing, since)| since.elapsed() > NOTICEABLE && !doing.is_empty());
    if busy.is_some() || !app.notices.is_empty() {
        ui.ctx().request_repaint_after(Duration::from_millis(500));
        card(ui, "notices", area, Align2::CENTER_BOTTOM, |ui| {
            app.notices
                .retain(|(text, _)| !ui.add(egui::Label::new(text).sense(Sense::CLICK)).clicked());
            if let Some((doing, _)) = busy {
                ui.horizontal(|ui| {
                    ui.label(format!("{doing}…"));
                    ui.add(
                        egui::ProgressBar::new(app.session.progress())
                            .desired_width(140.0)
                            .desired_height(8.0),
                    );
                    if ui
                        .button("Cancel")
                        .on_hover_text("Stop this work (Esc)")
                        .clicked()
                    {
                        app.session.cancel();
                    }
                });
            }
        });
    }
    if app.mode == Mode::Learn {
        return;
    }
    hints(app, ui, area);
    if let Some(overview) = app.status.overview.clone().filter(|_| app.wants_minimap()) {
        minimap(app, ui, area, overview);
    }
}

fn hints(app: &mut App, ui: &Ui, area: egui::Rect) {
    let turns = [
        Transform::TurnClockwise,
        Transform::MirrorLeftRight,
        Transform::MirrorTopBottom,
    ]
    .map(Action::Transform);
    let (text, actions): (String, Vec<Action>) = match (&app.in_hand, app.selection) {
        (Some(_), _) => (
            "Click to drop it.".into(),
            turns.into_iter().chain([Action::PutAway]).collect(),
        ),
        (None, Some(selection)) if app.view.inputs[0].is_idle() => {
            let edits = [
                Action::Cut,
                Action::Copy,
                Action::ClearSelection,
                Action::FillSelection,
            ];
            (
                format!("{}×{}", selection.width(), selection.height()),
                edits
                    .into_iter()
                    .chain(turns)
                    .chain([Action::Identify])
                    .collect(),
            )
        }
        (None, Some(_)) => return,
        _ if app.shows_counts() => (
            app.view
                .inspection
                .clone()
                .unwrap_or("Point at a cell to see its fate.".into()),
            Vec::new(),
        ),
        _ if app.settings.shows_counts => {
            ("Zoom in to see the neighbour counts.".into(), Vec::new())
        }
        _ if app.settings.was_welcomed || app.mode != Mode::Board || app.settings.tab.is_some() => {
            return;
        }
        _ => (
            if app.camera.level(ui.pixels_per_point().into()) > 0 {
                "Scroll to zoom in, and drag to move."
            } else {
                "Click to flip cells. Scroll to zoom; the middle button or the arrows move."
            }
            .into(),
            vec![Action::Show(Tab::Library), Action::Learn, Action::Help],
        ),
    };
    let is_welcome = actions.contains(&Action::Learn);
    card(
        ui,
        if is_welcome { "welcome" } else { "hint" },
        area,
        Align2::LEFT_TOP,
        |ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            ui.horizontal_wrapped(|ui| {
                ui.label(text);
                let chosen = actions
                    .into_iter()
                    .filter(|action| app.button(ui, action.clone()).clicked())
                    .count()
                    > 0;
                app.settings.was_welcomed |=
                    is_welcome && (ui.button("Got it").clicked() || chosen);
            });
        },
    );
}

fn minimap(app: &mut App, ui: &Ui, area: egui::Rect, overview: Arc<(Rect, Thumbnail)>) {
    if !app
        .panels
        .minimap
        .as_ref()
        .is_some_and(|kept| Arc::ptr_eq(&kept.overview, &overview))
    {
        app.panels.minimap = look::texture_of(ui.ctx(), &overview.1).map(|texture| Minimap {
            overview: overview.clone(),
            texture,
        });
    }
    let Some(texture) = app.panels.minimap.as_ref().map(|kept| kept.texture.clone()) else {
        return;
    };
    let whole = overview.0;
    card(ui, "minimap", area, Align2::RIGHT_BOTTOM, |ui| {
        let (frame, response) = ui.allocate_exact_size(
            egui::Vec2::splat((area.height() / 4.0).clamp(70.0, 128.0)),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Minimap"));
        let picture = look::paint_texture(ui, frame, &texture);
        let cells = vec2(whole.width() as f32, whole.height() as f32);
        if let Some(share) = response
            .interact_pointer_pos()
            .map(|at| (picture.clamp(at) - picture.min) / picture.size() * cells)
        {
            app.camera
                .look_at(whole.corner().offset(share.x as i64, share.y as i64));
            app.view.follows = false;
        }
        let visible = app.camera.visible(app.view.inputs[0].size());
        let centre = vec2(
            app.camera.centre().x.saturating_sub(whole.left) as f32,
            app.camera.centre().y.saturating_sub(whole.top) as f32,
        );
        let size = (vec2(visible.width() as f32, visible.height() as f32) / cells * picture.size())
            .max(vec2(5.0, 5.0));
        let outline = egui::Rect::from_center_size(
            frame.clamp(picture.min + centre / cells * picture.size()),
            size,
        )
        .intersect(frame);
        ui.painter().rect_stroke(
            outline,
            0.0,
            Stroke::new(1.5, look::colour(look::palette(ui).changing)),
            egui::StrokeKind::Middle,
        );
    });
}
