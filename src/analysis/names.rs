//! The common names of objects in Conway's Life, as LifeWiki gives them.

use crate::life::Rule;

/// Each apgcode with its name.
const NAMES: &[(&str, &str)] = &[
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_2a54", "clock"),
    ("xp2_318c", "beacon"),
    ("xp2_31ago", "bipole"),
    ("xp4_37bkic", "mold"),
    ("xp2_rhewehr", "spark coil"),
    ("xp14_j9d0d9j", "tumbler"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp3_695qc8zx33", "jam"),
    ("xp5_3pmwmp3zx11", "fumarole"),
    ("xp5_idiidiz01w1", "octagon 2"),
    ("xp2_g8gid1e8z1226", "great on-off"),
    ("xp30_w33z8kqrqk8zzzw33", "queen bee shuttle"),
    ("xp8_4b23021eaz57840c4d2", "Kok's galaxy"),
    ("xp46_033y133zzzckgsxsgkczz0cc", "twin bees shuttle"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xq7_3nw17862z6952", "loafer"),
    ("xq10_o5995ozes88sezw33", "copperhead"),
    ("xq7_7dfxg88gxfd7zw123u2222u321", "weekender"),
    ("xs4_33", "block"),
    ("xs6_bd", "snake"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_356", "ship"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_696", "beehive"),
    ("xs7_3lo", "long snake"),
    ("xs8_3pm", "shillelagh"),
    ("xs6_25a4", "barge"),
    ("xs7_178c", "eater 1"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs8_35ac", "long ship"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs9_4aar", "hat"),
    ("xs10_69ar", "loop"),
    ("xs8_178k8", "tub with tail"),
    ("xs8_25ak8", "long barge"),
    ("xs8_312ko", "canoe"),
    ("xs9_178kc", "cis-boat with tail"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs9_25ako", "very long boat"),
    ("xs9_31ego", "integral sign"),
    ("xs10_178kk8", "beehive with tail"),
    ("xs14_69bqic", "paperclip"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs11_g0s453z11", "elevener"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs14_g88b96z123", "big S"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs16_g88m996z1221", "bi-pond"),
    ("xs20_178kai3z311w32", "spiral"),
];

/// Under another rule the same cells are another object, and have no name here.
pub fn common_name(apgcode: &str, rule: Rule) -> Option<&'static str> {
    if rule != Rule::LIFE {
        return None;
    }
    let (_, name) = NAMES.iter().find(|(code, _)| *code == apgcode)?;
    Some(name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::apgcode::{apgcode, cells_of_apgcode};
    use crate::analysis::orbit::Orbit;

    #[test]
    fn every_code_is_the_one_that_its_own_cells_get() {
        for (code, name) in NAMES {
            let orbit = Orbit::find(&cells_of_apgcode(code), Rule::LIFE, 46).expect(name);
            assert_eq!(apgcode(&orbit).as_deref(), Some(*code), "{name}");
        }
    }

    #[test]
    fn names_are_given_only_in_life() {
        assert_eq!(common_name("xs4_33", Rule::LIFE), Some("block"));
        assert_eq!(common_name("xs4_33", "B36/S23".parse().unwrap()), None);
    }
}
