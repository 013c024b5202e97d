//! apgsearch's text of a search, which other tools read. It is not signed, so Catagolue takes none.

use crate::analysis::{Finds, SOUPS_PER_OBJECT, SearchFindings};
use crate::formats::soup_name::catagolue_rule;
use crate::life::Result;
use std::cmp::Reverse;
use std::io::Write;

pub fn write(findings: &SearchFindings, file: &mut dyn Write) -> Result<()> {
    let SearchFindings { plan, counts, .. } = findings;
    let objects = counts
        .objects
        .iter()
        .map(|(code, object)| (code.as_str(), &object.finds));
    let soups = [
        ("zz_GROWTH", &counts.growing),
        ("PATHOLOGICAL", &counts.unsettled),
    ];
    let mut rows: Vec<(&str, &Finds)> = objects.chain(soups).collect();
    rows.retain(|(_, finds)| finds.count > 0);
    rows.sort_unstable_by_key(|&(code, finds)| Reverse((finds.count, code)));
    let total: u64 = rows.iter().map(|(_, finds)| finds.count).sum();

    // What apgsearch has in place of a signature, when it is offline.
    writeln!(file, "testing")?;
    writeln!(file, "@VERSION lifeboard-{}", env!("CARGO_PKG_VERSION"))?;
    writeln!(file, "@MD5 {:x}", md5::compute(&plan.root))?;
    writeln!(file, "@ROOT {}", plan.root)?;
    writeln!(file, "@RULE {}", catagolue_rule(plan.rule))?;
    writeln!(file, "@SYMMETRY {}", plan.symmetry)?;
    writeln!(file, "@NUM_SOUPS {}", findings.soup_count())?;
    writeln!(file, "@NUM_OBJECTS {total}")?;
    writeln!(file, "\n@CENSUS TABLE")?;
    for (code, finds) in &rows {
        writeln!(file, "{code} {}", finds.count)?;
    }
    writeln!(file, "\n@SAMPLE_SOUPIDS")?;
    for (code, finds) in &rows {
        let samples = finds.soups.iter().take(SOUPS_PER_OBJECT);
        let samples = Vec::from_iter(samples.map(u64::to_string));
        writeln!(file, "{code} {}", samples.join(" "))?;
    }
    Ok(())
}
