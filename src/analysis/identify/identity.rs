//! What `identify` answers, as data and in words.

use crate::life::format_count;
use serde::Serialize;
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[serde(rename = "still life")]
    StillLife,
    Oscillator,
    Spaceship,
    Gun,
    Dies,
    Settles,
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Identity {
    pub kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub displacement: Option<[i64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apgcode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifespan: Option<u64>,
    /// Of what settles: its population then, and the spaceships among that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub final_population: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub escaping_spaceships: Option<usize>,
    /// Of what is unknown: how far it was run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generations_run: Option<u64>,
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = |value: Option<u64>| format_count(value.unwrap_or(0));
        let (period, lifespan, [dx, dy]) = (
            number(self.period),
            number(self.lifespan),
            self.displacement.unwrap_or_default(),
        );
        match self.kind {
            Kind::StillLife => f.write_str("still life"),
            Kind::Spaceship => write!(
                f,
                "spaceship, moving ({dx}, {dy}) every {period} generations: speed {}",
                self.speed.as_deref().unwrap_or_default()
            ),
            Kind::Dies => write!(f, "dies at generation {lifespan}"),
            Kind::Settles => {
                write!(
                    f,
                    "settles at generation {lifespan} with {} cells",
                    number(self.final_population)
                )?;
                self.escaping_spaceships
                    .filter(|&ships| ships > 0)
                    .map_or(Ok(()), |ships| {
                        write!(f, " (spaceships among them: {ships})")
                    })
            }
            Kind::Unknown if self.generations_run == Some(0) => {
                f.write_str("unknown: it is too large to look into")
            }
            Kind::Unknown => {
                write!(
                    f,
                    "unknown: nothing was shown to repeat in {} generations",
                    number(self.generations_run)
                )
            }
            Kind::Oscillator => write!(f, "oscillator with period {period}"),
            Kind::Gun => write!(f, "gun with period {period}"),
        }?;
        [self.name, self.apgcode.as_deref()]
            .into_iter()
            .flatten()
            .try_for_each(|label| write!(f, "; {label}"))
    }
}
