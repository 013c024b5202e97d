//! One HTML page with a picture of each object, rarest first. It needs no other file and no script.

use super::report::{notable_soups, title};
use crate::analysis::{ObjectFinds, ObjectKind, SearchFindings};
use crate::formats::apgcode::cells_of;
use crate::life::{Cell, Rect, Result, format_count};
use std::io::Write;

/// A browser is slow over more.
const MOST_OBJECTS: usize = 5000;
/// A small object is not blown up to fill its picture.
const FEWEST_CELLS_ACROSS: i64 = 12;

const STYLE: &str = "
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif }
body { max-width: 80em; margin: auto; padding: 1em }
h1 { font-size: 1.4em; overflow-wrap: anywhere }
dt { font-weight: 600 }
dd { margin: 0 0 .5em }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(13em, 1fr)); gap: 1em }
figure { margin: 0; padding: .7em; border: 1px solid #8886; border-radius: .5em; content-visibility: auto; contain-intrinsic-size: auto 18em }
svg { display: block; width: 9em; height: 9em; margin: 0 auto .5em; fill: currentColor }
figcaption > * { display: block; overflow-wrap: anywhere }
code { font-size: .8em; user-select: all }
code + code { margin-top: .4em; opacity: .7 }
";

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

pub fn write(findings: &SearchFindings, file: &mut dyn Write) -> Result<()> {
    let title = escaped(&title(findings));
    writeln!(
        file,
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>"
    )?;
    writeln!(file, "<meta name=viewport content='width=device-width'>")?;
    writeln!(
        file,
        "<title>{title}</title>\n<style>{STYLE}</style>\n<h1>{title}</h1>"
    )?;

    let objects = findings.counts.rarest_first();
    let shown = match objects.len() {
        ..=MOST_OBJECTS => "They are shown rarest first".to_owned(),
        _ => format!("The rarest {} are shown", format_count(MOST_OBJECTS as u64)),
    };
    writeln!(
        file,
        "<p>They left {} objects of {} kinds. {shown}, each with the first soup that had it. \
         To open a soup, paste its name into lifeboard.\n<dl>",
        format_count(findings.counts.object_count()),
        format_count(objects.len() as u64),
    )?;
    for (heading, soups) in notable_soups(findings) {
        writeln!(file, "<dt>{heading}<dd>{soups}")?;
    }
    writeln!(file, "</dl>\n<main>")?;
    for (apgcode, object) in objects.into_iter().take(MOST_OBJECTS) {
        write_figure(findings, apgcode, object, file)?;
    }
    Ok(writeln!(file, "</main>")?)
}

fn write_figure(
    findings: &SearchFindings,
    apgcode: &str,
    object: &ObjectFinds,
    file: &mut dyn Write,
) -> Result<()> {
    let kind = ObjectKind::of(apgcode);
    let count = format_count(object.finds.count);
    let heading = match findings.name_of(apgcode) {
        Some(name) => format!("<b>{}</b><span>{kind}, {count} found</span>", escaped(name)),
        None => format!("<b>{kind}</b><span>{count} found</span>"),
    };
    let soup = escaped(&findings.plan.name_of(object.first_soup()));
    let picture = picture_of(&cells_of(apgcode).unwrap_or_default());
    let caption = format!("{heading}<code>{apgcode}</code><code>{soup}</code>");
    Ok(writeln!(
        file,
        "<figure>{picture}<figcaption>{caption}</figcaption></figure>"
    )?)
}

fn picture_of(cells: &[Cell]) -> String {
    let bounds = Rect::around_cells(cells).unwrap_or(Rect::ORIGIN);
    let side = bounds.width().max(bounds.height()).max(FEWEST_CELLS_ACROSS);
    let left = (bounds.left + bounds.right - side) as f64 / 2.0;
    let top = (bounds.top + bounds.bottom - side) as f64 / 2.0;
    let square = |cell: &Cell| format!("M{} {}h.9v.9h-.9", cell.x, cell.y);
    let path: String = cells.iter().map(square).collect();
    format!("<svg aria-hidden=true viewBox='{left} {top} {side} {side}'><path d='{path}'/></svg>")
}
