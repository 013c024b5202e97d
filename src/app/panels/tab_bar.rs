//! The row of tabs, one for each open board.

use super::widgets::{icon_button, set_accessible_name};
use crate::app::action::Action;
use crate::app::context::{TabHeading, UiContext};
use crate::app::look;
use crate::document::TabId;
use egui::scroll_area::ScrollBarVisibility;
use egui::{
    Align, Button, CornerRadius, Rect, Response, Role, ScrollArea, Sense, Stroke, TextStyle,
    TextWrapMode, Ui, Vec2, WidgetInfo, WidgetText, pos2, vec2,
};
use std::ops::RangeInclusive;

// In points.
const HEIGHT: f32 = 26.0;
const WIDTHS: RangeInclusive<f32> = 76.0..=170.0;
const CLOSE_SIDE: f32 = 18.0;
const PADDING: f32 = 8.0;
const ROOM_FOR_NEW: f32 = 36.0;

#[derive(Default)]
pub struct TabBar {
    /// The tab that was last scrolled into sight.
    in_sight: Option<TabId>,
}

impl TabBar {
    pub fn show(&mut self, ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.style_mut().always_scroll_the_only_direction = true;
        let narrowest = *WIDTHS.start() + ui.spacing().item_spacing.x;
        if narrowest * context.tabs.len() as f32 > ui.available_width() - ROOM_FOR_NEW {
            ui.menu_button(format!("{} tabs", context.tabs.len()), |ui| {
                show_list(ui, context, actions)
            });
        }
        let room = ui.available_width() - ROOM_FOR_NEW;
        let share = room / context.tabs.len() as f32 - ui.spacing().item_spacing.x;
        let width = share.clamp(*WIDTHS.start(), *WIDTHS.end());
        let scrolled = ScrollArea::horizontal()
            .id_salt("tabs")
            .max_width(room)
            .scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
        scrolled.show(ui, |ui| {
            for heading in &context.tabs {
                let is_shown = heading.id == context.tab;
                let tab = show_tab(ui, heading, width, is_shown, actions);
                if tab.gained_focus() || (is_shown && self.in_sight != Some(heading.id)) {
                    tab.scroll_to_me(Some(Align::Center));
                }
            }
        });
        self.in_sight = Some(context.tab);
        icon_button(ui, Action::NewTab, context, actions);
    }
}

/// All the tabs, in a menu, for when some are out of sight.
pub fn show_list(ui: &mut Ui, context: &UiContext<'_>, actions: &mut Vec<Action>) {
    ScrollArea::vertical().max_height(480.0).show(ui, |ui| {
        for heading in &context.tabs {
            let unsaved = if heading.has_unsaved_changes {
                "unsaved"
            } else {
                ""
            };
            let row = Button::selectable(heading.id == context.tab, &heading.title);
            if ui.add(row.shortcut_text(unsaved)).clicked() {
                actions.push(Action::ShowTab(heading.id));
            }
        }
    });
}

fn show_tab(
    ui: &mut Ui,
    heading: &TabHeading,
    width: f32,
    is_shown: bool,
    actions: &mut Vec<Action>,
) -> Response {
    let (area, tab) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::click());
    let mut name = format!("Tab: {}", heading.title);
    if heading.has_unsaved_changes {
        name += ", with unsaved changes";
    }
    tab.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_shown, &name));
    let corner = pos2(area.right() - CLOSE_SIDE / 2.0 - 4.0, area.center().y);
    let close_area = Rect::from_center_size(corner, Vec2::splat(CLOSE_SIDE));
    // It takes no focus, since Close tab has a key.
    let close = ui.interact(close_area, tab.id.with("close"), Sense::CLICK);
    set_accessible_name(&close, Role::Button, &format!("Close {}", heading.title));

    let is_pointed_at = tab.hovered() || close.hovered() || tab.has_focus();
    paint_tab(ui, area, heading, is_shown, is_pointed_at);
    if heading.has_unsaved_changes && !close.hovered() {
        ui.painter()
            .circle_filled(corner, 3.5, ui.visuals().strong_text_color());
    } else if is_shown || is_pointed_at {
        paint_cross(ui, close_area, close.hovered());
    }

    if close.clicked() || tab.middle_clicked() {
        actions.push(Action::CloseOneTab(heading.id));
    } else if tab.clicked() {
        actions.push(Action::ShowTab(heading.id));
    }
    tab.on_hover_text(name.trim_start_matches("Tab: "))
}

fn paint_tab(ui: &Ui, area: Rect, heading: &TabHeading, is_shown: bool, is_pointed_at: bool) {
    let visuals = ui.visuals();
    let painter = ui.painter();
    if is_shown || is_pointed_at {
        let widgets = &visuals.widgets;
        let style = if is_pointed_at {
            &widgets.hovered
        } else {
            &widgets.inactive
        };
        painter.rect_filled(area, CornerRadius::same(5), style.weak_bg_fill);
    }
    if is_shown {
        let accent = Stroke::new(2.0, look::colour(look::palette(ui).edge));
        painter.hline(area.shrink(4.0).x_range(), area.bottom() - 1.0, accent);
    }
    let room = area.width() - CLOSE_SIDE - PADDING - 4.0;
    let text = WidgetText::from(&heading.title);
    let galley = text.into_galley(ui, Some(TextWrapMode::Truncate), room, TextStyle::Button);
    let ink = if is_shown {
        visuals.strong_text_color()
    } else {
        visuals.weak_text_color()
    };
    let start = area.left_center() + vec2(PADDING, -galley.size().y / 2.0);
    painter.galley(start, galley, ink);
}

fn paint_cross(ui: &Ui, area: Rect, is_hovered: bool) {
    let painter = ui.painter();
    if is_hovered {
        painter.rect_filled(area, 4.0, ui.visuals().widgets.hovered.bg_fill);
    }
    let cross = area.shrink(5.5);
    let stroke = Stroke::new(1.3, ui.visuals().text_color());
    painter.line_segment([cross.left_top(), cross.right_bottom()], stroke);
    painter.line_segment([cross.right_top(), cross.left_bottom()], stroke);
}
