//! The shapes that the step kernel comes in, and assembling its WGSL.

use super::circuit;
use super::device::Gpu;
use super::layout::{HALO, Layout, TEXEL_CELLS};
use crate::life::{Error, Result, Rule};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Variant {
    Plain,
    Subgroup,
    Patch,
}

const VARIANTS: [(Variant, &str); 3] = [
    (Variant::Plain, "plain"),
    (Variant::Subgroup, "subgroup"),
    (Variant::Patch, "patch"),
];
const PATCH_WORKGROUP: u32 = 128;

/// Written `variant,generations,rows at once,strip rows`, as in `plain,16,4,512`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shape {
    pub variant: Variant,
    pub generations: u32,
    pub rows_at_once: u32,
    pub strip_rows: u32,
}

impl Shape {
    /// Lavapipe ends a loop silently after 65535 turns; this stays far below.
    pub const TALLEST_STRIP: u32 = 4096;

    pub fn new(variant: Variant, generations: u32, rows_at_once: u32, strip_rows: u32) -> Self {
        let tallest = if variant == Variant::Patch {
            PATCH_WORKGROUP - 2 * HALO
        } else {
            Self::TALLEST_STRIP
        };
        Self {
            variant,
            generations: generations.clamp(1, HALO),
            rows_at_once: rows_at_once.clamp(1, 8),
            strip_rows: strip_rows.clamp(1, tallest),
        }
    }

    pub fn runs_on(self, gpu: &Gpu) -> bool {
        self.variant != Variant::Subgroup
            || (gpu.device.features().contains(wgpu::Features::SUBGROUP)
                && gpu.info.subgroup_min_size >= 4)
    }

    /// The generations of the next pass, when so many are left: all it can do, or a power of two.
    pub fn next_pass(self, left: u64) -> u32 {
        if left >= self.generations.into() {
            self.generations
        } else {
            1 << left.ilog2()
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{},{},{},{}",
            VARIANTS[self.variant as usize].1, self.generations, self.rows_at_once, self.strip_rows
        )
    }
}

impl FromStr for Shape {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        let mut parts = text.split(',');
        let variant = parts
            .next()
            .and_then(|name| VARIANTS.iter().find(|variant| variant.1 == name));
        match (
            variant,
            parts
                .map(str::parse)
                .collect::<Result<Vec<u32>, _>>()
                .as_deref(),
        ) {
            (Some(&(variant, _)), Ok(&[generations, rows_at_once, strip_rows])) => {
                Ok(Self::new(variant, generations, rows_at_once, strip_rows))
            }
            _ => Err(Error::invalid(format!(
                "'{text}' is not a kernel shape; write it as plain,16,4,512"
            ))),
        }
    }
}

impl TryFrom<String> for Shape {
    type Error = Error;
    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shape> for String {
    fn from(shape: Shape) -> Self {
        shape.to_string()
    }
}

/// Everything that is fixed when a step kernel is compiled.
#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    pub shape: Shape,
    pub rule: Rule,
    pub sleeps: bool,
    pub no_memory: bool,
    /// The adapter's smallest and largest subgroup.
    pub subgroup_sizes: [u32; 2],
}

impl Kernel {
    fn workgroup(&self) -> u32 {
        match self.shape.variant {
            Variant::Plain => 32,
            Variant::Subgroup => self.subgroup_sizes[1].max(32),
            Variant::Patch => PATCH_WORKGROUP,
        }
    }

    /// How many workgroups cover so many strips.
    pub fn workgroups(&self, strips: u32, columns: u32) -> u32 {
        let team = self.subgroup_sizes[0];
        match self.shape.variant {
            Variant::Plain => (strips * columns).div_ceil(self.workgroup()),
            Variant::Subgroup => (strips * (columns + 2))
                .div_ceil(team - 2)
                .div_ceil(self.workgroup() / team),
            Variant::Patch => strips * columns,
        }
    }

    /// The most strips that one dispatch can cover.
    pub fn most_strips(&self, columns: u32) -> u32 {
        (u32::from(u16::MAX) / self.workgroups(1, columns)).max(1)
    }

    pub fn source(&self, layout: &Layout, generations: u32) -> String {
        let overhang = layout.size.width() % TEXEL_CELLS;
        let words = if self.shape.variant == Variant::Subgroup {
            4
        } else {
            5
        };
        let loops = [
            ("GENERATIONS", generations),
            ("ROWS_AT_ONCE", self.shape.rows_at_once),
            ("WORDS", words),
        ];
        let switches = [
            ("WALLED", !layout.topology.wraps()),
            ("UNALIGNED", layout.is_padded()),
            (
                "STRADDLES",
                layout.is_padded() && overhang < HALO && layout.columns > 1,
            ),
            ("SLEEPS", self.sleeps),
            ("NO_MEMORY", self.no_memory),
        ];
        let mut parts: Vec<String> = switches
            .iter()
            .map(|(name, value)| format!("const {name} = {value};"))
            .collect();
        parts.extend(loops.map(|(name, value)| format!("const {name}: i32 = {value};")));
        parts.extend(
            [
                ("WORKGROUP", self.workgroup()),
                ("TEAM", self.subgroup_sizes[0]),
            ]
            .map(|(name, value)| format!("const {name} = {value}u;")),
        );
        parts.push(circuit::next_state(self.rule));
        let files: &[&str] = match self.shape.variant {
            Variant::Plain => &[shader!("sleep"), shader!("step"), shader!("lanes_plain")],
            Variant::Subgroup => &[shader!("sleep"), shader!("step"), shader!("lanes_subgroup")],
            Variant::Patch => &[shader!("step_patch")],
        };
        let lines: Vec<&str> = [shader!("layout"), shader!("adders"), shader!("rows")]
            .iter()
            .chain(files)
            .flat_map(|file| file.lines())
            .collect();
        parts.push(unrolled(&lines, &loops));
        parts.join("\n")
    }
}

/// Writes out each `for (var i = 0; i < COUNT; i++) { // unroll` as one block for each `i`.
fn unrolled(lines: &[&str], counts: &[(&str, u32)]) -> String {
    let Some(start) = lines.iter().position(|line| line.ends_with("// unroll")) else {
        return lines.join("\n");
    };
    let (indent, header) = lines[start]
        .split_once("for (var ")
        .expect("only for loops are unrolled");
    let index = header.split(' ').next().unwrap_or_default();
    let count = counts
        .iter()
        .find(|(name, _)| header.contains(name))
        .expect("an unrolled loop has a known count")
        .1;
    let end = start
        + lines[start..]
            .iter()
            .position(|line| line.strip_prefix(indent) == Some("}"))
            .expect("a loop ends");
    let body = unrolled(&lines[start + 1..end], counts);
    let mut text = lines[..start].join("\n");
    text.extend(
        (0..count).map(|value| format!("\n{{ const {index}: i32 = {value};\n{body}\n}}\n")),
    );
    text + &unrolled(&lines[end + 1..], counts)
}
