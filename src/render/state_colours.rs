//! The colours of a rule's states: its author's own, or else ones that are made from the theme.

use super::palette::{Colour, Palette, along, contrast, mix};
use crate::life::{Family, Rule};

/// A colour that an author chose for another background is moved until it has this contrast.
const LEAST_CONTRAST: f32 = 1.6;
/// From afar, the faintest that a place with any cell in it is.
const FAINTEST: f32 = 0.45;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateColours {
    /// By state. The first is the background.
    pub of_state: Vec<Colour>,
    /// What stands for the live states from afar, and what for all the others.
    pub live: Colour,
    pub others: Colour,
}

impl StateColours {
    pub fn new(rule: Rule, palette: &Palette) -> Self {
        let palette = &palette.under(rule);
        let colour_of = |state| match (state, rule.family()) {
            (0, _) => palette.dead,
            (_, Family::History | Family::Super) => of_mark(state, palette),
            (_, Family::Table(table)) => match table.colour_of(state) {
                Some(own) => made_visible(own, palette),
                None => made_visible(of_label(state, palette), palette),
            },
            _ => of_age(state, rule.highest_state(), palette),
        };
        let of_state: Vec<Colour> = (0..=rule.highest_state()).map(colour_of).collect();
        let others = match rule.family() {
            Family::History | Family::Super => of_state[2],
            // A mean of all the ages would be grey.
            Family::Generations { .. } | Family::Range(_) if rule.states() > 2 => of_state[2],
            _ => made_visible(mean_of(&of_state[2.min(of_state.len() - 1)..]), palette),
        };
        Self {
            live: of_state[1],
            others,
            of_state,
        }
    }

    /// The colour of a place where this share of the cells are not in state 0, and this share of
    /// those are alive. shaders/board.wgsl has the GPU's version.
    pub fn of_block(&self, density: f32, live_share: f32) -> Colour {
        let hue = mix(self.others, self.live, live_share.powf(0.75));
        let strength = FAINTEST + (1.0 - FAINTEST) * (2.0 * density).sqrt();
        mix(self.of_state[0], hue, strength)
    }
}

impl Palette {
    /// With the rule's own background, if it has one.
    pub fn under(self, rule: Rule) -> Self {
        let Family::Table(table) = rule.family() else {
            return self;
        };
        let own = table.colour_of(0).filter(|_| rule.states() > 2);
        let dead = own.unwrap_or(self.dead);
        Self { dead, ..self }
    }
}

/// A live cell is the brightest, and a dying one cools toward the colour of a trail.
fn of_age(state: u8, highest_state: u8, palette: &Palette) -> Colour {
    let [coolest, cool, _, brightest] = palette.heat;
    if state == 1 {
        return if palette.is_dark() {
            brightest
        } else {
            palette.live
        };
    }
    let age = f32::from(state - 2) / f32::from(highest_state - 1);
    let faded = mix(palette.dead, coolest, 0.4);
    if palette.is_dark() {
        along(&[palette.lost, cool, coolest, faded], age)
    } else {
        along(&[palette.lost, palette.trail], age)
    }
}

fn of_mark(state: u8, palette: &Palette) -> Colour {
    let [_, _, warm, _] = palette.heat;
    match state {
        1 => palette.live,
        2 => mix(palette.dead, palette.edge, 0.28),
        3 => palette.changing,
        4 => mix(palette.dead, palette.lost, 0.6),
        5 if palette.is_dark() => palette.raised(1.0),
        5 => mix(warm, palette.edge, 0.5),
        Family::WALL => palette.raised(0.42),
        _ if state % 2 == 1 => of_label(state, palette),
        _ => mix(palette.dead, of_label(state - 1, palette), 0.45),
    }
}

/// Steps of the golden ratio keep states that are close in number far apart in colour.
fn of_label(state: u8, palette: &Palette) -> Colour {
    const GOLDEN_RATIO: f32 = 0.618_034;
    let [first, second, third, fourth] = palette.heat;
    let stops = [first, palette.edge, second, palette.lost, third, fourth];
    along(&stops, (f32::from(state - 1) * GOLDEN_RATIO).fract())
}

fn mean_of(colours: &[Colour]) -> Colour {
    std::array::from_fn(|channel| {
        let sum: usize = colours
            .iter()
            .map(|colour| usize::from(colour[channel]))
            .sum();
        (sum / colours.len()) as u8
    })
}

fn made_visible(colour: Colour, palette: &Palette) -> Colour {
    let far_end = if palette.is_dark() { [255; 3] } else { [0; 3] };
    let mut tries = (0..10).map(|tenths| mix(colour, far_end, tenths as f32 / 10.0));
    let visible = tries.find(|&colour| contrast(colour, palette.dead) >= LEAST_CONTRAST);
    visible.unwrap_or(far_end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::Theme;

    #[test]
    fn in_every_theme_each_state_can_be_told_from_the_others() {
        let distance = |a: Colour, b: Colour| {
            (0..3)
                .map(|at| u32::from(a[at].abs_diff(b[at])))
                .sum::<u32>()
        };
        for theme in Theme::ALL {
            for rule in ["/2/3", "345/2/4", "LifeHistory", "WireWorld"] {
                let colours = StateColours::new(rule.parse().unwrap(), &theme.palette()).of_state;
                for (state, &colour) in colours.iter().enumerate() {
                    for (other, &earlier) in colours[..state].iter().enumerate() {
                        let apart = distance(colour, earlier);
                        assert!(
                            apart >= 50,
                            "{theme:?}, {rule}: {other} and {state}, {apart}"
                        );
                    }
                }
            }
        }
    }

    #[test]
    fn a_rules_own_colours_are_kept_unless_they_would_not_show() {
        let rule = |colours: &str| {
            let table = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none";
            format!("@RULE Own\n{table}\n@COLORS\n{colours}")
                .parse()
                .unwrap()
        };
        let paper = Theme::Paper.palette();
        let on_black = StateColours::new(rule("0 0 0 0\n1 255 255 255\n2 200 0 0"), &paper);
        assert_eq!(on_black.of_state, [[0; 3], [255; 3], [200, 0, 0]]);
        let on_paper = StateColours::new(rule("1 255 255 255\n2 200 0 0"), &paper);
        assert!(contrast(on_paper.of_state[1], paper.dead) >= LEAST_CONTRAST);
        assert_eq!(on_paper.of_state[2], [200, 0, 0]);
    }
}
