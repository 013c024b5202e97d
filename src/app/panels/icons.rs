//! The icons, as lines and shapes on a square of 16 points. They are drawn here because the icon
//! font crates need a different version of egui.

use crate::app::action::Action;
use crate::app::board_input::gesture::Tool;
use crate::app::settings::SidePage;
use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};

type Point = (f32, f32);

pub enum IconPart {
    Line(&'static [Point]),
    Outline(&'static [Point]),
    /// A filled polygon, which must be convex.
    Solid(&'static [Point]),
    Ring(Point, f32),
    Dot(Point, f32),
}

pub type Icon = &'static [IconPart];

use IconPart::{Dot, Line, Outline, Ring, Solid};

#[rustfmt::skip]
pub const PAUSE: Icon = &[Solid(&[(3.5, 2.5), (6.5, 2.5), (6.5, 13.5), (3.5, 13.5)]), Solid(&[(9.5, 2.5), (12.5, 2.5), (12.5, 13.5), (9.5, 13.5)])];

/// Empty for an action that has no icon.
#[rustfmt::skip]
pub fn icon_of(action: &Action) -> Icon {
    match action {
        Action::PlayPause => &[Solid(&[(4.0, 2.0), (14.0, 8.0), (4.0, 14.0)])],
        Action::Step => &[Outline(&[(3.0, 3.0), (10.0, 8.0), (3.0, 13.0)]), Line(&[(13.0, 2.5), (13.0, 13.5)])],
        Action::Back => &[Outline(&[(13.0, 3.0), (6.0, 8.0), (13.0, 13.0)]), Line(&[(3.0, 2.5), (3.0, 13.5)])],
        Action::Reset => &[
            Line(&[(2.6, 5.6), (4.6, 3.2), (8.0, 2.2), (11.4, 3.3), (13.5, 6.2), (13.5, 9.8), (11.4, 12.7), (8.0, 13.8), (4.8, 12.8), (2.8, 10.4)]),
            Line(&[(2.0, 2.0), (2.2, 6.0), (6.2, 6.0)]),
        ],
        Action::FullSpeed => &[Outline(&[(9.5, 1.0), (3.0, 9.2), (7.5, 9.2), (6.5, 15.0), (13.0, 6.8), (8.5, 6.8)])],
        Action::NewSoup => &[
            Outline(&[(2.0, 2.0), (14.0, 2.0), (14.0, 14.0), (2.0, 14.0)]),
            Dot((5.2, 5.2), 1.2), Dot((10.8, 5.2), 1.2), Dot((8.0, 8.0), 1.2), Dot((5.2, 10.8), 1.2), Dot((10.8, 10.8), 1.2),
        ],
        Action::Clear => &[
            Line(&[(2.0, 4.0), (14.0, 4.0)]), Line(&[(6.0, 4.0), (6.0, 1.8), (10.0, 1.8), (10.0, 4.0)]),
            Line(&[(3.5, 4.0), (4.3, 14.2), (11.7, 14.2), (12.5, 4.0)]), Line(&[(6.6, 6.8), (6.6, 11.5)]), Line(&[(9.4, 6.8), (9.4, 11.5)]),
        ],
        Action::NewTab => &[Line(&[(8.0, 3.0), (8.0, 13.0)]), Line(&[(3.0, 8.0), (13.0, 8.0)])],
        Action::Undo => &[Line(&[(5.5, 2.5), (2.0, 6.0), (5.5, 9.5)]), Line(&[(2.0, 6.0), (10.5, 6.0), (13.0, 7.2), (14.0, 9.5), (13.0, 11.8), (10.5, 13.0), (6.0, 13.0)])],
        Action::Redo => &[Line(&[(10.5, 2.5), (14.0, 6.0), (10.5, 9.5)]), Line(&[(14.0, 6.0), (5.5, 6.0), (3.0, 7.2), (2.0, 9.5), (3.0, 11.8), (5.5, 13.0), (10.0, 13.0)])],
        Action::Use(Tool::Draw) => &[Outline(&[(2.0, 14.0), (2.8, 10.2), (11.0, 2.0), (14.0, 5.0), (5.8, 13.2)]), Line(&[(9.0, 4.0), (12.0, 7.0)])],
        Action::Use(Tool::Erase) => &[Outline(&[(1.5, 10.0), (9.5, 2.0), (14.5, 7.0), (8.0, 13.5), (5.0, 13.5)]), Line(&[(5.0, 6.5), (10.0, 11.5)]), Line(&[(8.0, 13.5), (14.5, 13.5)])],
        Action::Use(Tool::Pan) => &[
            Line(&[(8.0, 1.5), (8.0, 14.5)]), Line(&[(1.5, 8.0), (14.5, 8.0)]),
            Line(&[(6.0, 3.2), (8.0, 1.2), (10.0, 3.2)]), Line(&[(6.0, 12.8), (8.0, 14.8), (10.0, 12.8)]),
            Line(&[(3.2, 6.0), (1.2, 8.0), (3.2, 10.0)]), Line(&[(12.8, 6.0), (14.8, 8.0), (12.8, 10.0)]),
        ],
        Action::Use(Tool::Select) => &[
            Line(&[(2.0, 4.5), (2.0, 2.0), (4.5, 2.0)]), Line(&[(11.5, 2.0), (14.0, 2.0), (14.0, 4.5)]),
            Line(&[(14.0, 11.5), (14.0, 14.0), (11.5, 14.0)]), Line(&[(4.5, 14.0), (2.0, 14.0), (2.0, 11.5)]),
            Line(&[(6.5, 2.0), (9.5, 2.0)]), Line(&[(6.5, 14.0), (9.5, 14.0)]), Line(&[(2.0, 6.5), (2.0, 9.5)]), Line(&[(14.0, 6.5), (14.0, 9.5)]),
        ],
        Action::ZoomOut => &[Ring((7.0, 7.0), 5.0), Line(&[(11.0, 11.0), (14.5, 14.5)]), Line(&[(4.5, 7.0), (9.5, 7.0)])],
        Action::ZoomIn => &[Ring((7.0, 7.0), 5.0), Line(&[(11.0, 11.0), (14.5, 14.5)]), Line(&[(4.5, 7.0), (9.5, 7.0)]), Line(&[(7.0, 4.5), (7.0, 9.5)])],
        Action::WholeBoard => &[
            Line(&[(9.5, 2.0), (14.0, 2.0), (14.0, 6.5)]), Line(&[(14.0, 2.0), (9.3, 6.7)]),
            Line(&[(6.5, 14.0), (2.0, 14.0), (2.0, 9.5)]), Line(&[(2.0, 14.0), (6.7, 9.3)]),
        ],
        Action::Follow => &[
            Ring((8.0, 8.0), 4.6), Dot((8.0, 8.0), 1.6),
            Line(&[(8.0, 0.5), (8.0, 3.0)]), Line(&[(8.0, 13.0), (8.0, 15.5)]), Line(&[(0.5, 8.0), (3.0, 8.0)]), Line(&[(13.0, 8.0), (15.5, 8.0)]),
        ],
        Action::Envelope => &[Dot((3.6, 3.6), 2.4), Line(&[(8.5, 3.5), (14.5, 9.5)]), Line(&[(3.5, 8.5), (9.5, 14.5)]), Dot((8.0, 8.0), 0.9), Dot((10.5, 10.5), 0.9), Dot((13.0, 13.0), 0.9)],
        Action::Activity => &[Line(&[(1.0, 8.5), (4.0, 8.5), (6.0, 2.5), (10.0, 13.5), (12.0, 8.5), (15.0, 8.5)])],
        Action::Show(SidePage::Library) => &[Outline(&[(8.0, 4.0), (5.5, 2.5), (1.0, 2.5), (1.0, 12.0), (5.5, 12.0), (8.0, 13.5), (10.5, 12.0), (15.0, 12.0), (15.0, 2.5), (10.5, 2.5)]), Line(&[(8.0, 4.0), (8.0, 13.5)])],
        Action::Show(SidePage::Board) => &[
            Outline(&[(2.0, 2.0), (14.0, 2.0), (14.0, 14.0), (2.0, 14.0)]),
            Line(&[(6.0, 2.0), (6.0, 14.0)]), Line(&[(10.0, 2.0), (10.0, 14.0)]), Line(&[(2.0, 6.0), (14.0, 6.0)]), Line(&[(2.0, 10.0), (14.0, 10.0)]),
        ],
        Action::Show(SidePage::Rules) => &[
            Outline(&[(6.0, 1.5), (10.0, 1.5), (10.0, 6.0), (14.0, 14.0), (2.0, 14.0), (6.0, 6.0)]), Line(&[(4.0, 10.0), (12.0, 10.0)]),
        ],
        Action::PreviousRule => &[Line(&[(10.5, 3.0), (5.5, 8.0), (10.5, 13.0)])],
        Action::NextRule => &[Line(&[(5.5, 3.0), (10.5, 8.0), (5.5, 13.0)])],
        Action::WholeRun => &[
            Line(&[(1.5, 3.5), (1.5, 12.5)]), Line(&[(14.5, 3.5), (14.5, 12.5)]), Line(&[(4.0, 8.0), (12.0, 8.0)]),
            Line(&[(6.3, 5.5), (3.8, 8.0), (6.3, 10.5)]), Line(&[(9.7, 5.5), (12.2, 8.0), (9.7, 10.5)]),
        ],
        Action::Show(SidePage::Look) => &[Ring((8.0, 5.2), 3.7), Ring((5.0, 10.4), 3.7), Ring((11.0, 10.4), 3.7)],
        Action::Show(SidePage::Study) => &[Line(&[(2.0, 2.0), (2.0, 14.0), (14.5, 14.0)]), Line(&[(4.5, 10.5), (7.5, 6.5), (10.0, 9.0), (14.0, 3.5)])],
        Action::Show(SidePage::Saves) => &[Outline(&[(3.5, 2.0), (12.5, 2.0), (12.5, 14.0), (8.0, 10.5), (3.5, 14.0)])],
        _ => &[],
    }
}

pub fn paint(painter: &Painter, icon: Icon, centre: Pos2, colour: Color32) {
    let corner = centre.round() - Vec2::splat(8.0);
    let place = |&(x, y): &Point| corner + vec2(x, y);
    let places = |points: &[Point]| points.iter().map(place).collect();
    let stroke = Stroke::new(1.4, colour);
    painter.extend(icon.iter().map(|part| match *part {
        Line(points) => Shape::line(places(points), stroke),
        Outline(points) => Shape::closed_line(places(points), stroke),
        Solid(points) => Shape::convex_polygon(places(points), colour, Stroke::NONE),
        Ring(middle, radius) => Shape::circle_stroke(place(&middle), radius, stroke),
        Dot(middle, radius) => Shape::circle_filled(place(&middle), radius, colour),
    }));
}
