//! What `identify` answers, as data and in words.

use crate::life::format_count;
use serde::Serialize;
use std::fmt;

/// What a pattern is, or what becomes of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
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
    /// It ends as periodic objects whose paths never meet.
    Settles,
    /// None of these was shown within the limits.
    #[default]
    Unknown,
}

impl Kind {
    /// Whether its proof takes parts that are shown never to meet.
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
    pub kind: Kind,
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
    /// Of what is unknown: its size at the start is the cause.
    #[serde(skip)]
    pub(super) is_too_large: bool,
}

impl Identity {
    pub(super) fn unknown(generations_run: u64) -> Self {
        Self {
            kind: Kind::Unknown,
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
            kind: Kind::Dies,
            lifespan: Some(lifespan),
            ..Self::default()
        }
    }

    pub(super) fn gun(period: u64) -> Self {
        Self {
            kind: Kind::Gun,
            period: Some(period),
            ..Self::default()
        }
    }

    /// In words, for a pattern that was at this generation when it was identified.
    pub(crate) fn describe_from(&self, generation: u64) -> String {
        let lifespan = self
            .lifespan
            .map(|lifespan| lifespan.saturating_add(generation));
        Self {
            lifespan,
            ..self.clone()
        }
        .to_string()
    }

    /// What it does, without its name and code.
    fn behaviour(&self) -> String {
        let number = |value: Option<u64>| format_count(value.unwrap_or(0));
        let period = number(self.period);
        let lifespan = number(self.lifespan);
        let [dx, dy] = self.displacement.unwrap_or_default();
        let speed = self.speed.as_deref().unwrap_or_default();
        let motion = format!("moving ({dx}, {dy}) every {period} generations: speed {speed}");
        match self.kind {
            Kind::StillLife => "still life".to_owned(),
            Kind::Oscillator => format!("oscillator with period {period}"),
            Kind::Spaceship => format!("spaceship, {motion}"),
            Kind::Puffer => format!("puffer, {motion}"),
            Kind::Rake => format!("rake, {motion}"),
            Kind::LinearGrowth => format!("linear growth, its fastest part {motion}"),
            Kind::Gun => format!("gun with period {period}"),
            Kind::Dies => format!("dies at generation {lifespan}"),
            Kind::Settles => {
                let cells = number(self.final_population);
                let ending = format!("settles at generation {lifespan} with {cells} cells");
                match self.escaping_spaceships {
                    None | Some(0) => ending,
                    Some(ships) => format!("{ending} (spaceships among them: {ships})"),
                }
            }
            Kind::Unknown if self.is_too_large => {
                "unknown: it is too large to look into".to_owned()
            }
            Kind::Unknown => {
                let generations = number(self.generations_run);
                format!("unknown: nothing was shown to repeat in {generations} generations")
            }
        }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.behaviour())?;
        if let Some(name) = self.name {
            write!(f, "; {name}")?;
        }
        if let Some(apgcode) = &self.apgcode {
            write!(f, "; {apgcode}")?;
        }
        if let (Some(heat), Some(volatility)) = (self.heat, self.volatility) {
            write!(f, "; heat {heat:.2}, volatility {volatility:.2}")?;
        }
        Ok(())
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
    }

    #[test]
    fn json_has_only_the_fields_of_its_kind() {
        let json = serde_json::to_string(&Identity::gun(30)).unwrap();
        assert_eq!(json, r#"{"kind":"gun","period":30}"#);
    }
}
