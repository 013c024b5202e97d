//! Links: what they carry, who opens them, and their limits.

use crate::support::driver::*;
use crate::support::*;
use crate::workbench::Bench;
use action::Action;
use base64::Engine as _;
use formats::link;
use std::io::Read;

const SITE: &str = "https://example.org/life/";

/// A link as docs/formats.md describes it.
fn link_of(fields: &str, rle: &str) -> String {
    let mut packed = Vec::new();
    let mut encoder = flate2::bufread::ZlibEncoder::new(rle.as_bytes(), Default::default());
    encoder.read_to_end(&mut packed).unwrap();
    let board = base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(packed);
    format!("{SITE}#v=1{fields}&board={board}")
}

fn soup_link(fields: &str) -> String {
    link_of(fields, "x = 0, y = 0, rule = B3/S23:T64,48\n!")
}

fn copy_link(driver: &mut Driver) -> Result<String> {
    let command = Command::CopyLink {
        address: SITE.to_owned(),
        view: rect(-5, -4, 30, 20),
    };
    if let Some(refusal) = driver.attempt(command) {
        return Err(refusal);
    }
    let Some(Event::LinkCopied(link)) = driver.events.last() else {
        panic!("no link was copied");
    };
    Ok(link.clone())
}

fn refusal_of(link: &str) -> String {
    link.parse::<Pattern>().unwrap_err().to_string()
}

#[test]
fn links_of_format_1_open() {
    let mut links = include_str!("../data/v1-links.txt").lines();
    let glider: Pattern = links.next().unwrap().parse().unwrap();
    assert_eq!(
        live_in(&glider),
        set(&[(8, -3), (9, -2), (7, -1), (8, -1), (9, -1)])
    );
    assert_eq!((glider.name(), glider.generation()), (Some("Glider"), 12));

    let opened: Pattern = links.next().unwrap().parse().unwrap();
    let start = Pattern::soup(size(64, 48), Density::new(0.25).unwrap(), 7);
    let highlife = "B36/S23".parse().unwrap();
    let expected = stepped(&live_in(&start), highlife, start.topology(), 30);
    assert_same(&live_in(&opened), &expected, "the soup");
    assert_eq!((opened.rule(), opened.generation()), (highlife, 30));
}

#[test]
fn a_soup_goes_as_its_seed_until_it_is_edited() {
    let start = Pattern::soup(size(70, 50), Density::new(0.3).unwrap(), 5);
    let mut driver = driver_on(start.clone(), EngineKind::Tiles);
    driver.travel(Travel::To(25));
    let mut expected = stepped(&live_in(&start), Rule::LIFE, start.topology(), 25);
    for has_seed in [true, false] {
        let link = copy_link(&mut driver).unwrap();
        assert_eq!(link.contains("&seed=5&"), has_seed);
        let opened: Pattern = link.parse().unwrap();
        assert_same(&live_in(&opened), &expected, &link);
        assert_eq!(
            (opened.topology(), opened.generation()),
            (start.topology(), 25)
        );
        driver.flip(0, 0);
        expected = expected
            .symmetric_difference(&set(&[(0, 0)]))
            .copied()
            .collect();
    }
}

#[test]
fn a_link_keeps_states_edges_and_a_rules_own_table() {
    let table = "@RULE LinkedFade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
    for text in [
        "x = 3, y = 1, rule = LifeHistory:K20*,10\nAFD!".to_owned(),
        format!("x = 3, y = 1, rule = LinkedFade\nA.B!\n{table}"),
    ] {
        let pattern: Pattern = text.parse().unwrap();
        let link = copy_link(&mut driver_on(pattern.clone(), EngineKind::Tiles)).unwrap();
        let opened: Pattern = link.parse().unwrap();
        assert_eq!(opened.to_rle().unwrap(), pattern.to_rle().unwrap());
    }
}

#[test]
fn a_large_edited_board_is_refused_a_link() {
    let soup = Pattern::soup(size(600, 600), Density::HALF, 1);
    let mut driver = driver_on(soup, EngineKind::Tiles);
    driver.flip(0, 0);
    let refusal = copy_link(&mut driver).unwrap_err().to_string();
    assert!(refusal.contains("too large for a link"), "{refusal}");
}

#[test]
fn a_link_opens_as_posts_and_mails_pass_it_on() {
    let link = soup_link("&soup=64x48&seed=1&gen=3");
    let expected = live_in(&link.parse().unwrap());
    let (start, end) = link.split_at(70);
    for text in [
        format!("<{link}>"),
        format!("({link}).\r\n"),
        format!("\u{feff}  {link}\n\n"),
        format!("{start}\r\n{end}"),
        link.replace('&', "&amp;"),
        link.replace(SITE, ""),
        format!("{link}&embed&utm_source=forum"),
    ] {
        assert_same(&live_in(&text.parse().unwrap()), &expected, &text);
    }
}

#[test]
fn a_link_that_is_cut_short_anywhere_is_refused() {
    let link = soup_link("&soup=64x48&seed=123&gen=45");
    for length in SITE.len() + "#v=1".len()..link.len() {
        let refusal = refusal_of(&link[..length]);
        assert!(
            refusal.contains("cut short"),
            "{}: {refusal}",
            &link[..length]
        );
    }
}

#[test]
fn a_link_past_its_limits_is_refused_with_the_cause() {
    let blank_lines = "\n".repeat(2 << 20);
    for (link, cause) in [
        (soup_link("&soup=65537x65536&seed=1"), "65536×65536"),
        (
            soup_link("&soup=64x48&seed=1&gen=18446744073709551615"),
            "more than a link may ask for",
        ),
        (soup_link("&soup=65x48&seed=1"), "the board is 64×48"),
        (
            link_of(
                "&soup=16x16&seed=1&gen=1000000",
                "x = 0, y = 0, rule = B2/S:T65536,65536\n!",
            ),
            "more than a link may ask for",
        ),
        (
            link_of(
                "&soup=16x16&seed=1&gen=1000000",
                "x = 0, y = 0, rule = B2/S\n!",
            ),
            "more than a link may ask for",
        ),
        (soup_link("&soup=64x48"), "damaged"),
        (soup_link("&soup=64x48&seed=1&density=2"), "damaged"),
        (soup_link("&view=0,0,0,5"), "damaged"),
        (soup_link("&view=9223372036854775807,0,5,5"), "damaged"),
        (soup_link(&"&x".repeat(9000)), "too large for a link"),
        (
            link_of("", &format!("{blank_lines}o!")),
            "too large for a link",
        ),
        (
            link_of("", "x = 1, y = 1\n9000000000o!"),
            "too large for a link",
        ),
        (link_of("", "x = 1, y = 1, rule = B0/S\no!"), "B0"),
        (soup_link("").replace("#v=1", "#v=2"), "newer version"),
    ] {
        let refusal = refusal_of(&link);
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_pattern_with_a_link_in_its_comments_is_no_link() {
    let text = format!("#C {}\nx = 3, y = 1\n3o!", soup_link(""));
    assert!(!link::is_link(&text));
    assert_eq!(live_in(&text.parse().unwrap()).len(), 3);
}

#[test]
fn the_command_line_goes_on_from_a_links_generation() {
    let folder = tempfile::tempdir().unwrap();
    let link = soup_link("&soup=64x48&seed=9&gen=20");
    let outcome = finish(&mut program(
        folder.path(),
        &format!("run {link} --gens 5 --json"),
    ));
    let start = Pattern::soup(size(64, 48), Density::HALF, 9);
    let expected = stepped(&live_in(&start), Rule::LIFE, start.topology(), 25);
    let report = &outcome.json()[0];
    assert_eq!(report["generation"], 25);
    assert_eq!(report["population"], expected.len());
}

#[test]
fn a_pasted_link_gets_a_tab_at_its_generation_and_view_and_can_go_back() {
    let mut bench = Bench::with(named("block"));
    bench.act(Action::PasteText(soup_link(
        "&soup=64x48&seed=9&gen=20&view=10,5,11,11",
    )));
    assert_eq!(bench.tabs().len(), 2);
    assert_eq!(bench.status().generation, 20);
    assert_eq!(
        bench.app().board.viewport.camera.centre(),
        Cell::new(15, 10)
    );
    bench.act(Action::Back);
    assert_eq!(bench.status().generation, 19);
}

#[test]
fn copy_link_asks_for_the_sites_address_first() {
    let mut bench = Bench::with(named("glider"));
    bench.act(Action::CopyLink);
    assert!(bench.shows("Type one in Settings"));
    bench.fill("Site for links", SITE);
    bench.act(Action::CopyLink);
    assert!(bench.shows("A link to this board is on the clipboard"));
}

#[test]
fn an_embedded_window_can_only_be_played() {
    let mut bench = Bench::with(named("glider"));
    bench.app().embed();
    for action in [
        Action::Clear,
        Action::NewTab,
        Action::SurpriseRule,
        Action::Step,
    ] {
        bench.act(action);
    }
    bench.drag((9, 9), (9, 9));
    assert!(bench.shows("Play") && !bench.shows("File"));
    assert_eq!((bench.status().generation, bench.cells().len()), (1, 5));
}
