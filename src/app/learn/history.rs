//! Where the game came from.

use super::heading;
use egui::Ui;

const EVENTS: [(&str, &str); 8] = [
    (
        "1968",
        "At Cambridge, John Conway looks for a rule. He tries them out by hand, with stones on a Go board.",
    ),
    (
        "1969",
        "Following the R-pentomino, Richard K. Guy sees five cells walk away from it: the glider.",
    ),
    (
        "October 1970",
        "Martin Gardner describes the game in Scientific American. A prize of $50 is offered for settling whether a pattern can grow without limit.",
    ),
    (
        "November 1970",
        "Bill Gosper's group at MIT wins it, with the glider gun.",
    ),
    (
        "Early on",
        "M. J. T. Guy and S. R. Bourne write the first interactive Life program, for a PDP-7.",
    ),
    (
        "1982",
        "In Winning Ways, Berlekamp, Conway and Guy show that Life is a universal computer.",
    ),
    (
        "2011",
        "Christophe Grand publishes the set-based step of these lessons, in Clojure. Stephen Ball later puts it into Elixir.",
    ),
    (
        "11 April 2020",
        "Conway dies. He was proud of Life, and sorry that it outshone the rest of his mathematics.",
    ),
];

pub fn show(ui: &mut Ui) {
    ui.set_max_width(ui.available_width().min(640.0));
    heading(ui, "A short history");
    for (when, what) in EVENTS {
        ui.add_space(4.0);
        ui.strong(when);
        ui.label(what);
    }
}
