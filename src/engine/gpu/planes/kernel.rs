//! The step kernel that suits each rule, and the visits that make one pass of it.
//!
//! | Kernel | Rules | Generations a pass |
//! |---|---|---|
//! | `Generations` | Generations | As many as the registers hold |
//! | `Sliced` | Larger than Life with a short outline | 1 |
//! | `Prefix` | All other Larger than Life | 1 |
//! | `Lookup` | History, Super, tables and trees | 1 |

use super::ghosts;
use super::sliced::{SlicedCount, SlicedLimits};
use super::storage::{
    Access, Buffers, COLUMN_CELLS, COLUMN_WORDS, MOST_TURNS, PlaneBuffers, PlaneLayout, Visit,
    WORD_BYTES,
};
use crate::engine::circuit::{Inputs, compile};
use crate::engine::gpu::device::{AdapterClass, Adder, Profile};
use crate::engine::gpu::step::{line_source, next_state, sum_source};
use crate::engine::gpu::storage::HALO;
use crate::engine::transition::{Stencil, Transition};
use crate::life::{Error, Family, Result, Rule, Topology};
use std::sync::Arc;

/// The words of a row of a `Generations` kernel: a column and its halo.
const ROW_WORDS: u32 = COLUMN_WORDS + 1;
const ROWS_AT_ONCE: u32 = 2;
const GROUPS_AT_ONCE: u32 = 4;
const SHORTEST_STRIP: u32 = 32;
const TALLEST_STRIP: u32 = 256;

enum Technique {
    Generations {
        inputs: Inputs,
        next_state: String,
    },
    Sliced {
        count_bits: u32,
        terms: usize,
        functions: String,
    },
    Prefix(Stencil),
    Lookup(Arc<Transition>),
}

pub struct PlaneKernel {
    rule: Rule,
    technique: Technique,
}

/// Visits that advance the front into the back.
pub struct PlanePass {
    pub generations: u32,
    pub visits: Vec<Visit>,
}

impl PlaneKernel {
    pub fn new(rule: Rule, limits: SlicedLimits) -> Result<Self> {
        let technique = match (rule.family(), rule.base()) {
            (Family::Generations { .. }, Some(base)) => {
                let circuit = compile(base);
                Technique::Generations {
                    inputs: circuit.inputs,
                    next_state: next_state(&circuit),
                }
            }
            (Family::Range(range_rule), _) => match SlicedCount::of(range_rule, limits) {
                Some(count) => Technique::Sliced {
                    count_bits: count.count_bits(),
                    terms: count.term_count(),
                    functions: count.functions(),
                },
                None => Technique::Prefix(Stencil::of(range_rule)),
            },
            _ => Technique::Lookup(Transition::of(rule)),
        };
        if matches!(&technique, Technique::Prefix(stencil) if rows_in_turn(stencil) == 0) {
            return Err(Error::too_large(
                "this neighbourhood has too many separate runs of cells for the gpu engine; \
                 tiles runs it",
            ));
        }
        Ok(Self { rule, technique })
    }

    /// What it needs on the device besides the board.
    pub fn scratch_bytes(&self, layout: &PlaneLayout) -> u64 {
        match &self.technique {
            Technique::Prefix(stencil) => bytes_of_sums(layout, stencil),
            _ => 0,
        }
    }

    pub fn longest_pass(&self, layout: &PlaneLayout, profile: Profile) -> u32 {
        let Technique::Generations { inputs, .. } = self.technique else {
            return 1;
        };
        if profile.compiles_slowly || !layout.topology.unrolls_under(self.rule) {
            return 1;
        }
        let line_words = match inputs {
            Inputs::Sums => 2,
            Inputs::Cells => 3,
        };
        // A software adapter keeps its stages in the cache, where there is room for more.
        let registers = match profile.class {
            AdapterClass::Software => 360,
            AdapterClass::Large => 180,
            AdapterClass::Compact => 90,
        };
        (registers / (ROW_WORDS * (2 * line_words + layout.planes()))).clamp(1, HALO)
    }

    /// The WGSL of a pass.
    pub fn source(&self, layout: &PlaneLayout, generations: u32, adder: Adder) -> String {
        let result = shader!("planes/result");
        let decay = shader!("planes/decay");
        let strip = shader!("planes/strip");
        let last_digits = ("LAST_DIGITS", u32::from(self.rule.states()) - 2);
        match &self.technique {
            Technique::Generations { inputs, next_state } => {
                let is_walled = matches!(layout.topology, Topology::Dead(_));
                let walled = format!("const WALLED = {is_walled};");
                let lines = line_source(*inputs, adder);
                let constants = [
                    last_digits,
                    ("STAGES", generations),
                    ("ROWS_AT_ONCE", ROWS_AT_ONCE),
                    ("WORDS", ROW_WORDS),
                ];
                let own = shader!("planes/generations");
                let files = [
                    &walled,
                    next_state,
                    shader!("words"),
                    &lines,
                    decay,
                    strip,
                    own,
                ];
                layout.source(&constants, &files)
            }
            Technique::Sliced {
                count_bits,
                functions,
                ..
            } => {
                let constants = [
                    last_digits,
                    ("RANGE", self.rule.range()),
                    ("OLDER_ROWS", 2 * self.rule.range() + 1),
                    ("COUNT_BITS", *count_bits),
                ];
                let own = shader!("planes/sliced");
                let files = [sum_source(adder), decay, strip, functions, own];
                layout.source(&constants, &files)
            }
            Technique::Prefix(_) => {
                layout.source(&[last_digits], &[decay, shader!("planes/prefix")])
            }
            Technique::Lookup(transition) => {
                let (sight, next_of) = match &**transition {
                    Transition::Diagram(diagram) => (diagram.sight, shader!("planes/diagram")),
                    Transition::Lines(matcher) => (matcher.sight, shader!("planes/lines")),
                };
                let places = Vec::from_iter(sight.places().iter().map(usize::to_string));
                let constants = [
                    ("SIGHT", places.len() as u32),
                    ("GROUPS_AT_ONCE", GROUPS_AT_ONCE),
                ];
                let places = format!("const PLACES = array({});", places.join(", "));
                layout.source(
                    &constants,
                    &[&places, result, next_of, shader!("planes/lookup")],
                )
            }
        }
    }

    pub fn pass(&self, buffers: &PlaneBuffers, generations: u32) -> Result<PlanePass> {
        let source = self.source(&buffers.layout, generations, buffers.gpu.profile.adder);
        let reach = generations * self.rule.range();
        let planes = f64::from(buffers.layout.planes());
        let mut visits = Vec::from_iter(ghosts::filling(buffers, reach.into())?);
        match &self.technique {
            Technique::Generations { .. } => {
                let word_work = 40.0 * planes + f64::from(generations) * (16.0 + 4.0 * planes);
                visits.push(down_strips(buffers, &source, reach, word_work)?);
            }
            Technique::Sliced { terms, .. } => {
                let word_work = 100.0 * planes + 6.0 * *terms as f64;
                visits.push(down_strips(buffers, &source, reach, word_work)?);
            }
            Technique::Prefix(stencil) => {
                visits.extend(by_prefix_sums(buffers, &source, stencil, reach)?)
            }
            Technique::Lookup(transition) => visits.push(by_lookup(buffers, &source, transition)?),
        }
        Ok(PlanePass {
            generations,
            visits,
        })
    }
}

/// `word_work` is the operations for a word of a row.
fn down_strips(buffers: &PlaneBuffers, source: &str, reach: u32, word_work: f64) -> Result<Visit> {
    let board = buffers.layout.topology.area();
    let height = board.height() as u32;
    let columns = board.in_blocks(COLUMN_CELLS.ilog2()).width() as u32;
    let invocations_to_fill_device = match buffers.gpu.profile.class {
        AdapterClass::Software => 1 << 8,
        AdapterClass::Compact => 1 << 13,
        AdapterClass::Large => 1 << 16,
    };
    let strips_wanted = u32::div_ceil(invocations_to_fill_device, columns);
    let rows = (height / strips_wanted).clamp(SHORTEST_STRIP, TALLEST_STRIP);
    Ok(Visit {
        shader: buffers.bind(source, "main", Buffers::default())?,
        access: Access::FromFront,
        items: 0..height.div_ceil(rows),
        lanes: columns,
        lane_work: word_work * f64::from(COLUMN_WORDS * (rows.min(height) + 2 * reach)),
        area: board,
        values: [rows, 0, 0, 0],
    })
}

fn by_lookup(buffers: &PlaneBuffers, source: &str, transition: &Transition) -> Result<Visit> {
    let layout = &buffers.layout;
    let (table, values, loads) = match transition {
        Transition::Diagram(diagram) => {
            let table = buffers.upload("diagram", &diagram.children)?;
            (table, [diagram.root, 0, 0, 0], diagram.sight.places().len())
        }
        Transition::Lines(matcher) => {
            let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(&matcher.allowing);
            words.extend(matcher.outputs.iter().map(|&state| u32::from(state)));
            let groups = matcher.outputs.len().div_ceil(64);
            let values = [groups as u32, matcher.states as u32, 0, 0];
            let loads = 2 * groups * matcher.sight.places().len();
            (buffers.upload("lines", &words)?, values, loads)
        }
    };
    let board = layout.topology.area();
    Ok(Visit {
        shader: buffers.bind(source, "main", Buffers::reading(&table))?,
        access: Access::FromFront,
        items: layout.rows_of(board),
        lanes: layout.words_across(board),
        lane_work: 32.0 * (20.0 * loads as f64 + 12.0 * f64::from(layout.planes())),
        area: board,
        values,
    })
}

/// The most rows whose terms one invocation can add up.
fn rows_in_turn(stencil: &Stencil) -> u32 {
    MOST_TURNS / (stencil.added.len() as u32 + 2)
}

fn bytes_of_sums(layout: &PlaneLayout, stencil: &Stencil) -> u64 {
    let counts = stencil.lag as u64 * layout.stored.width() as u64;
    (2 * layout.plane_words() + counts) * WORD_BYTES
}

fn by_prefix_sums(
    buffers: &PlaneBuffers,
    source: &str,
    stencil: &Stencil,
    range: u32,
) -> Result<[Visit; 3]> {
    let layout = &buffers.layout;
    let board = layout.topology.area();
    let counts_start = 2 * layout.plane_words();
    let table = buffers.upload("stencil", &table_of(stencil))?;
    let own = Buffers {
        written: Some(&buffers.scratch),
        read: Some(&table),
    };
    let terms = stencil.term_count() as u32;
    let visit = |entry_point, access, items, lanes, lane_work| {
        Ok::<_, Error>(Visit {
            shader: buffers.bind(source, entry_point, own)?,
            access,
            items,
            lanes,
            lane_work,
            area: board,
            values: [terms, stencil.lag as u32, range, counts_start as u32],
        })
    };
    let word_work = 40.0 * f64::from(1 + layout.planes());
    let rows = layout.rows_of(board);
    let seen_rows = 0..rows.end + range;
    let in_turn = Access::InTurn(rows_in_turn(stencil));
    let cell_work = 80.0 * f64::from(1 + terms);
    Ok([
        visit(
            "sum_rows",
            Access::FromFront,
            seen_rows.clone(),
            1,
            word_work * layout.stride() as f64,
        )?,
        visit(
            "count_columns",
            in_turn,
            seen_rows,
            board.width() as u32,
            cell_work,
        )?,
        visit(
            "age",
            Access::FromFront,
            rows,
            layout.words_across(board),
            word_work,
        )?,
    ])
}

/// As shaders/planes/prefix.wgsl has it.
fn table_of(stencil: &Stencil) -> Vec<i32> {
    let pairs = stencil.added.iter().zip(&stencil.subtracted);
    let terms =
        pairs.flat_map(|(added, subtracted)| [added.x, added.y, subtracted.x, subtracted.y]);
    let mut verdicts = vec![0; stencil.highest_count as usize + 3];
    for (spans, verdict) in [(&stencil.birth, 1), (&stencil.survival, 2)] {
        for count in spans
            .iter()
            .flat_map(|span| span.least..=span.least + span.spread)
        {
            verdicts[count as usize] |= verdict;
        }
    }
    terms.map(|term| term as i32).chain(verdicts).collect()
}
