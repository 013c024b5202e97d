//! Unrolls marked loops in WGSL text. Drivers keep an array in registers only if every index into
//! it is a constant, and do not reliably unroll loops this large themselves.

const MARKER: &str = "// unroll";

/// A WGSL constant that may be the bound of an unrolled loop.
#[derive(Clone, Copy)]
pub struct LoopBound {
    pub name: &'static str,
    pub value: u32,
}

/// Writes out each `for (var i = 0; i < BOUND; i++) { // unroll` as one block for each `i`. The
/// loop ends at the first lone `}` with the indent of its header. The text is our own, so a
/// malformed loop is a panic.
pub fn unroll(lines: &[&str], bounds: &[LoopBound]) -> String {
    let Some(start) = lines.iter().position(|line| line.ends_with(MARKER)) else {
        return lines.join("\n");
    };
    let (indent, header) = lines[start]
        .split_once("for (var ")
        .expect("only for loops are unrolled");
    let (variable, _) = header.split_once(' ').expect("a loop has a variable");
    let bound = bounds
        .iter()
        .find(|bound| header.contains(bound.name))
        .expect("an unrolled loop has a known bound");
    let length = lines[start..]
        .iter()
        .position(|line| line.strip_prefix(indent) == Some("}"))
        .expect("a loop ends");
    let end = start + length;

    let body = unroll(&lines[start + 1..end], bounds);
    let mut text = lines[..start].join("\n");
    for value in 0..bound.value {
        text += &format!("\n{{ const {variable}: i32 = {value};\n{body}\n}}\n");
    }
    text + &unroll(&lines[end + 1..], bounds)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The result, with single spaces between its words.
    fn unrolled(lines: &[&str]) -> String {
        let bounds = [("TWO", 2), ("ONE", 1)].map(|(name, value)| LoopBound { name, value });
        let text = unroll(lines, &bounds);
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_marked_loop_becomes_a_block_for_each_turn() {
        let lines = [
            "before();",
            "for (var i = 0; i < TWO; i++) { // unroll",
            "    f(i);",
            "}",
            "after();",
        ];
        assert_eq!(
            unrolled(&lines),
            "before(); { const i: i32 = 0; f(i); } { const i: i32 = 1; f(i); } after();"
        );
    }

    #[test]
    fn an_inner_loop_is_unrolled_inside_the_outer_one() {
        let lines = [
            "for (var i = 0; i < ONE; i++) { // unroll",
            "    for (var j = 0; j < TWO; j++) { // unroll",
            "        f();",
            "    }",
            "    g();",
            "}",
        ];
        assert_eq!(
            unrolled(&lines),
            "{ const i: i32 = 0; { const j: i32 = 0; f(); } { const j: i32 = 1; f(); } g(); }"
        );
    }

    #[test]
    fn an_unmarked_loop_stays_a_loop() {
        let lines = ["for (var i = 0; i < TWO; i++) {", "}"];
        assert_eq!(unrolled(&lines), "for (var i = 0; i < TWO; i++) { }");
    }
}
