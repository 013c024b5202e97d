//! The last page: where the game came from.

use super::heading;
use egui::Ui;

/// This page has no board beside it, and lines as wide as the window would be hard to read.
const WIDEST_TEXT: f32 = 640.0;

struct Milestone {
    when: &'static str,
    what: &'static str,
}

const MILESTONES: [Milestone; 8] = [
    Milestone {
        when: "1968",
        what: "At Cambridge, John Conway looks for a rule. He tries them out by hand, with \
               stones on a Go board.",
    },
    Milestone {
        when: "1969",
        what: "Following the R-pentomino, Richard K. Guy sees five cells walk away from it: \
               the glider.",
    },
    Milestone {
        when: "October 1970",
        what: "Martin Gardner describes the game in Scientific American. A prize of $50 is \
               offered for settling whether a pattern can grow without limit.",
    },
    Milestone {
        when: "November 1970",
        what: "Bill Gosper's group at MIT wins it, with the glider gun.",
    },
    Milestone {
        when: "Early on",
        what: "M. J. T. Guy and S. R. Bourne write the first interactive Life program, for a \
               PDP-7.",
    },
    Milestone {
        when: "1982",
        what: "In Winning Ways, Berlekamp, Conway and Guy show that Life is a universal \
               computer.",
    },
    Milestone {
        when: "2011",
        what: "Christophe Grand publishes the set-based step of these lessons, in Clojure. \
               Stephen Ball later puts it into Elixir.",
    },
    Milestone {
        when: "11 April 2020",
        what: "Conway dies. He was proud of Life, and sorry that it outshone the rest of his \
               mathematics.",
    },
];

pub fn show(ui: &mut Ui) {
    ui.set_max_width(ui.available_width().min(WIDEST_TEXT));
    heading(ui, "A short history");
    for milestone in MILESTONES {
        ui.add_space(4.0);
        ui.strong(milestone.when);
        ui.label(milestone.what);
    }
}
