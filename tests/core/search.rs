//! The search of soups on the CPU.

use crate::support::searches::*;
use crate::support::*;
use std::collections::BTreeMap;

fn life(root: &str) -> SearchPlan {
    plan_of(root, "life", "C1", 100_000)
}

fn count_of(findings: &SearchFindings, apgcode: &str) -> u64 {
    findings.counts.objects[apgcode].finds.count
}

fn soup_of(plan: &SearchPlan, soup: u64) -> Pattern {
    Pattern::named(&plan.name_of(soup)).unwrap()
}

/// Every soup that is not listed as growing or unsettled is run by HashLife, and counted by
/// `census`.
fn assert_equals_census(findings: &SearchFindings) {
    let SearchFindings { plan, counts, .. } = findings;
    let is_listed =
        |soup: &u64| counts.growing.soups.contains(soup) || counts.unsettled.soups.contains(soup);
    let mut expected: BTreeMap<String, Finds> = BTreeMap::new();
    for soup in findings
        .ranges
        .iter()
        .cloned()
        .flatten()
        .filter(|soup| !is_listed(soup))
    {
        let mut board = start(&soup_of(plan, soup), &on(EngineKind::Hashlife));
        board.advance(plan.max_generations, &go()).unwrap();
        let counted = census(&mut board, &go()).unwrap();
        assert_eq!(counted.unsettled_cells, 0, "{}", plan.name_of(soup));
        for entry in counted.objects {
            let finds = expected.entry(entry.apgcode.clone()).or_default();
            finds.count += entry.count;
            finds.soups.extend((finds.soups.len() < 10).then_some(soup));
            if finds.count == 1 {
                let example = counts
                    .objects
                    .get(&entry.apgcode)
                    .map(|object| object.example);
                assert_eq!(
                    example,
                    Some(entry.example),
                    "{} in {}",
                    entry.apgcode,
                    plan.name_of(soup)
                );
            }
        }
    }
    let found = counts
        .objects
        .iter()
        .map(|(code, object)| (code.clone(), object.finds.clone()));
    assert_eq!(BTreeMap::from_iter(found), expected, "{plan:?}");
}

#[test]
fn the_counts_equal_the_plain_census_under_rules_of_every_kind() {
    for (rule, symmetry) in SEARCHED {
        let findings = on_tiles(&plan_of("k_test", rule, symmetry, 20_000), 0..60);
        let listed = findings.counts.growing.count + findings.counts.unsettled.count;
        assert!(
            listed < 20 && findings.counts.object_count() > 0,
            "{rule}: {listed} are listed"
        );
        assert_equals_census(&findings);
    }
}

#[test]
fn under_random_rules_what_is_counted_equals_the_census_and_what_is_listed_has_not_settled() {
    for (seed, family) in (0..).zip(FAMILIES) {
        let mut plan = plan_of("k_test", "life", "C1_5x4", 300);
        plan.rule = family.rule(seed);
        let findings = on_tiles(&plan, 0..4);
        assert_equals_census(&findings);
        for &soup in &findings.counts.unsettled.soups {
            let identity = identify(&soup_of(&plan, soup), 300, &Setup::default(), &go()).unwrap();
            assert_eq!(identity.lifespan, None, "{}", plan.name_of(soup));
        }
    }
}

#[test]
fn ten_thousand_soups_leave_what_apgsearch_finds_in_them() {
    let findings = on_tiles(&life("k_lifeboard001"), 0..10_000);
    assert_eq!(findings.counts.object_count(), 211_295);
    let commonest = ["xs4_33", "xp2_7", "xs6_696", "xq4_153"].map(|code| count_of(&findings, code));
    assert_eq!(commonest, [65_597, 60_738, 34_344, 18_490]);
}

#[test]
fn the_soup_of_a_known_period_46_oscillator_has_it() {
    let plan = life("n_GcpqZ62YqD33");
    let mut board = start(&soup_of(&plan, 10_086_454), &on(EngineKind::Tiles));
    board.advance(1000, &go()).unwrap();
    let ash = pattern_of(&live_on(&mut board), Rule::LIFE, Topology::Plane);
    let whole = identify(&ash, 1000, &Setup::default(), &go())
        .unwrap()
        .apgcode;
    assert_eq!(whole.unwrap(), "xp46_033y133zzzckgsxsgkczydciczy4ccy0222");

    let findings = on_tiles(&plan, 10_086_454..10_086_455);
    assert!(findings.counts.rarest_first()[0].0.starts_with("xp46_"));
    assert_equals_census(&findings);
}

#[test]
fn ships_that_collide_far_from_their_soup_are_not_counted_as_ships() {
    for soup in [13_095, 81_115] {
        let findings = on_tiles(&life("k_lifeboard002"), soup..soup + 1);
        assert!(findings.counts.object_count() > 0);
        assert_equals_census(&findings);
    }
}

#[test]
fn a_switch_engine_is_listed_as_growing_and_its_ash_is_not_counted() {
    let findings = on_tiles(&life("k_lifeboard002"), 46_859..46_860);
    assert_eq!(findings.counts.growing.soups, [46_859]);
    assert!(findings.counts.objects.is_empty());
}

#[test]
fn a_soup_that_begins_large_is_not_said_to_grow() {
    let findings = on_tiles(
        &plan_of("k_a", "B3678/S34678", "D8_4_512x512_30pct", 2000),
        0..1,
    );
    assert!(findings.counts.object_count() > 0);
    assert_equals_census(&findings);
}

#[test]
fn every_soup_of_an_explosive_rule_is_listed() {
    let findings = on_tiles(&plan_of("k_test", "B2/S", "C1", 100_000), 5..9);
    assert_eq!(findings.counts.growing.soups, [5, 6, 7, 8]);
}

#[test]
fn a_soup_is_unsettled_only_if_it_outlives_the_limit() {
    let plan = plan_of("k_test", "life", "C1", 400);
    let findings = on_tiles(&plan, 0..100);
    let lifespan_of = |soup| {
        identify(&soup_of(&plan, soup), 100_000, &Setup::default(), &go())
            .unwrap()
            .lifespan
    };
    for soup in 0..100 {
        let is_listed = findings.counts.unsettled.soups.contains(&soup);
        assert_eq!(is_listed, lifespan_of(soup) > Some(400), "soup {soup}");
    }
}

#[test]
fn the_longest_lived_and_the_diehards_are_those_that_identify_finds() {
    let plan = plan_of("k_test", "life", "C1_6x6", 100_000);
    let findings = on_tiles(&plan, 0..500);
    let identity_of = |soup| {
        (
            soup,
            identify(&soup_of(&plan, soup), 100_000, &Setup::default(), &go()).unwrap(),
        )
    };
    let mut all = Vec::from_iter((0..500).map(identity_of));
    all.sort_by_key(|(_, identity)| std::cmp::Reverse(identity.lifespan));
    let first_ten = |all: &[(u64, Identity)]| {
        Vec::from_iter(all[..10].iter().map(|(soup, identity)| Lifespan {
            soup: *soup,
            generations: identity.lifespan.unwrap(),
        }))
    };
    assert_eq!(findings.longest_lived, first_ten(&all));
    all.retain(|(_, identity)| identity.kind == IdentityKind::Dies);
    assert_eq!(findings.diehards, first_ten(&all));
}

#[test]
fn ranges_add_up_to_the_whole_in_any_order_but_never_twice() {
    let plan = plan_of("k_lifeboard006", "highlife", "C1", 100_000);
    let mut sum = on_tiles(&plan, 700..900);
    for soups in [0..1, 320..700, 1..320] {
        sum.add(&on_tiles(&plan, soups)).unwrap();
    }
    assert_eq!(sum, on_tiles(&plan, 0..900));
    assert_eq!(sum.counts.growing.soups, [307, 325, 740, 842]);

    let before = sum.clone();
    let twice = sum.add(&on_tiles(&plan, 899..901)).unwrap_err();
    assert_eq!(twice.to_string(), "soup 899 would be counted twice");
    let other = sum
        .add(&on_tiles(&life("k_lifeboard006"), 900..901))
        .unwrap_err();
    assert!(other.to_string().contains("rule B36/S23"), "{other}");
    assert_eq!(sum, before);
}

#[test]
fn each_symmetry_s_soups_are_the_same_under_just_its_own_turns_and_mirrors() {
    for symmetry in Symmetry::all() {
        let cells = symmetry.cells("k_test1");
        let at_origin = |cells: &LiveCells| {
            let bounds = bounds_of(cells).unwrap();
            moved(cells, -bounds.left, -bounds.top)
        };
        let turned =
            |turn: Orientation| at_origin(&cells.iter().map(|&cell| turn.apply(cell)).collect());
        let order = Orientation::all()
            .filter(|&turn| turned(turn) == turned(Orientation::UPRIGHT))
            .count();
        let name = symmetry.to_string();
        let expected = match name.as_str() {
            "8x32" | "4x64" | "2x128" => "1",
            "1x256" => "2",
            name => &name[1..2],
        };
        assert_eq!(order.to_string(), expected, "{name}");
    }
}

#[test]
fn a_soup_opens_by_its_name_or_its_address_on_catagolue() {
    let by_name = Pattern::named("hashsoup/D2_+1/k_test7/b36s23").unwrap();
    assert_eq!(by_name.rule().to_string(), "B36/S23");
    let expected = "D2_+1".parse::<Symmetry>().unwrap().cells("k_test7");
    assert_same(
        &live_in(&by_name),
        &expected.into_iter().collect(),
        "by name",
    );
    let address =
        "From the forum:\r\nhttps://catagolue.hatsya.com/hashsoup/H2_%2B1/k_test7/b36s23\r\n";
    assert_same(
        &live_in(&address.parse().unwrap()),
        &live_in(&by_name),
        "by address",
    );

    for (name, cause) in [
        ("hashsoup/C3/k_test7", "is not a symmetry"),
        ("hashsoup/C1", "lacks a part"),
    ] {
        let error = name.parse::<Pattern>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_soup_of_another_size_and_density_stays_the_same_for_ever() {
    let cells = "C1_12x1_35pct"
        .parse::<Symmetry>()
        .unwrap()
        .cells("k_test7");
    assert_eq!(
        Vec::from_iter(cells.iter().map(|cell| cell.x)),
        [0, 2, 3, 5, 6, 9, 10]
    );
}
