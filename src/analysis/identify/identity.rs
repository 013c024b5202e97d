//! What `identify` answers, as data and in words.

use crate::life::format_count;
use serde::Serialize;
use std::fmt;

/// What a pattern is, or what becomes of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum IdentityKind {
    /// It never changes.
    #[serde(rename = "still life")]
    StillLife,
    /// It comes back where it was.
    Oscillator,
    /// It comes back, moved.
    Spaceship,
    /// It stays put, and gives off spaceships.
    Gun,
    /// It moves, and leaves ash behind, with or without spaceships.
    Puffer,
    /// It moves, and gives off spaceships alone.
    Rake,
    /// It grows steadily in some other way, as a wickstretcher or a pair of puffers does.
    #[serde(rename = "linear growth")]
    LinearGrowth,
    /// No cell is left in the end.
    Dies,
    /// It ends as periodic objects whose paths never meet, or as a board that repeats.
    Settles,
    /// None of these was shown within the limits.
    #[default]
    Unknown,
}

impl IdentityKind {
    /// Whether the proof of this kind relies on showing that the paths of its parts never meet.
    pub(super) fn rests_on_paths(self) -> bool {
        match self {
            Self::Gun | Self::Puffer | Self::Rake | Self::LinearGrowth | Self::Settles => true,
            Self::StillLife | Self::Oscillator | Self::Spaceship | Self::Dies | Self::Unknown => {
                false
            }
        }
    }
}

/// What a pattern was found to be. Which fields it has depends on its kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Identity {
    /// What it is.
    pub kind: IdentityKind,
    /// Of what repeats: the generations that it takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<u64>,
    /// Of what moves: how far it moves in one period.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub displacement: Option<[i64; 2]>,
    /// Of what moves: such as `c/4 diagonal`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<String>,
    /// Of a still life, an oscillator or a spaceship: Catagolue's code for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apgcode: Option<String>,
    /// Its common name, under Life.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'static str>,
    /// Of an oscillator: the cells that change in a generation, on average.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heat: Option<f64>,
    /// Of an oscillator: the share of its cells that change at all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volatility: Option<f64>,
    /// The generations until it has died or settled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifespan: Option<u64>,
    /// Of what settles: its population then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub final_population: Option<u64>,
    /// Of what settles: the spaceships that leave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub escaping_spaceships: Option<usize>,
    /// Of what is unknown: how far it was run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generations_run: Option<u64>,
    /// The board, such as `32×32 torus`, if its edges bear on the answer. Otherwise the answer is
    /// also that of the cells alone on the plane.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<String>,
    /// The kind is `Unknown` because the pattern was too large from the start.
    #[serde(skip)]
    pub(super) is_too_large: bool,
}

impl Identity {
    pub(super) fn unknown(generations_run: u64) -> Self {
        Self {
            kind: IdentityKind::Unknown,
            generations_run: Some(generations_run),
            ..Self::default()
        }
    }

    pub(super) fn too_large() -> Self {
        Self {
            is_too_large: true,
            ..Self::unknown(0)
        }
    }

    pub(super) fn dies(lifespan: u64) -> Self {
        Self {
            kind: IdentityKind::Dies,
            lifespan: Some(lifespan),
            ..Self::default()
        }
    }

    pub(super) fn standing(kind: IdentityKind, period: u64) -> Self {
        Self {
            kind,
            period: Some(period),
            ..Self::default()
        }
    }

    /// In words, for a pattern that was at this generation when it was identified.
    pub(crate) fn describe_from(&self, generation: u64) -> String {
        let mut words = self.behaviour(generation);
        if let Some(board) = &self.board {
            words += &format!("; on its board ({board})");
        }
        for label in [self.name, self.apgcode.as_deref()].into_iter().flatten() {
            words += &format!("; {label}");
        }
        if let (Some(heat), Some(volatility)) = (self.heat, self.volatility) {
            words += &format!("; heat {heat:.2}, volatility {volatility:.2}");
        }
        words
    }

    /// What it does, without its name and code.
    fn behaviour(&self, generation: u64) -> String {
        let number = |value: Option<u64>| format_count(value.unwrap_or(0));
        let period = number(self.period);
        let end = format_count(u128::from(generation) + u128::from(self.lifespan.unwrap_or(0)));
        let [dx, dy] = self.displacement.unwrap_or_default();
        let speed = self.speed.as_deref().unwrap_or_default();
        let motion = format!("moving ({dx}, {dy}) every {period} generations: speed {speed}");
        match self.kind {
            IdentityKind::StillLife => "still life".to_owned(),
            IdentityKind::Oscillator => format!("oscillator with period {period}"),
            IdentityKind::Spaceship => format!("spaceship, {motion}"),
            IdentityKind::Puffer => format!("puffer, {motion}"),
            IdentityKind::Rake => format!("rake, {motion}"),
            IdentityKind::LinearGrowth => format!("linear growth, its fastest part {motion}"),
            IdentityKind::Gun => format!("gun with period {period}"),
            IdentityKind::Dies => format!("dies at generation {end}"),
            IdentityKind::Settles => {
                let cells = number(self.final_population);
                // Nothing is known of the generations before the one that was given.
                let when = match self.lifespan {
                    Some(0) if generation > 0 => "has settled already,".to_owned(),
                    _ => format!("settles at generation {end}"),
                };
                format!("{when} with {cells} cells{}", self.ending())
            }
            IdentityKind::Unknown if self.is_too_large => {
                "unknown: it is too large to look into".to_owned()
            }
            IdentityKind::Unknown => {
                let generations = number(self.generations_run);
                format!("unknown: nothing was shown to repeat in {generations} generations")
            }
        }
    }

    /// What it has settled as. Beside spaceships, the period of blinkers goes without saying.
    fn ending(&self) -> String {
        let period = self.period.unwrap_or(1);
        let with_period = format!("with period {}", format_count(period));
        match (self.escaping_spaceships.unwrap_or(0), period) {
            (0, 1) => ", as a still life".to_owned(),
            (0, _) => format!(", as an oscillator {with_period}"),
            (ships, 1 | 2) => format!(" (spaceships among them: {ships})"),
            (ships, _) => format!(" (spaceships among them: {ships}), {with_period}"),
        }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe_from(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_give_the_generation_as_the_board_counts_it() {
        assert_eq!(
            Identity::dies(130).describe_from(100),
            "dies at generation 230"
        );
        assert_eq!(
            Identity::dies(10).describe_from(u64::MAX),
            "dies at generation 18,446,744,073,709,551,625"
        );
    }

    #[test]
    fn json_has_only_the_fields_of_its_kind() {
        let json = serde_json::to_string(&Identity::standing(IdentityKind::Gun, 30)).unwrap();
        assert_eq!(json, r#"{"kind":"gun","period":30}"#);
    }
}
