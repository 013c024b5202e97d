//! The names that rules go by.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// A rule that the window offers.
pub struct Preset {
    pub name: &'static str,
    /// In canonical form.
    pub rule: &'static str,
    pub behaviour: &'static str,
    /// The id of a built-in pattern that shows it off.
    pub pattern: Option<&'static str>,
}

pub const PRESETS: &[Preset] = &[
    Preset {
        name: "Life",
        rule: "B3/S23",
        behaviour: "Conway's rule: soups burn down to still lifes, blinkers and gliders.",
        pattern: None,
    },
    Preset {
        name: "HighLife",
        rule: "B36/S23",
        behaviour: "Much like Life, with a small pattern that copies itself.",
        pattern: Some("highlife-replicator"),
    },
    Preset {
        name: "Seeds",
        rule: "B2/S",
        behaviour: "Every cell dies at once, yet almost everything explodes.",
        pattern: None,
    },
    Preset {
        name: "Day & Night",
        rule: "B3678/S34678",
        behaviour: "Live and dead regions behave alike; a 50% soup parts into islands.",
        pattern: None,
    },
    Preset {
        name: "Life without Death",
        rule: "B3/S012345678",
        behaviour: "Nothing dies: blots spread and send out ladders.",
        pattern: None,
    },
    Preset {
        name: "Maze",
        rule: "B3/S12345",
        behaviour: "Grows outward and freezes into corridors.",
        pattern: None,
    },
    Preset {
        name: "Replicator",
        rule: "B1357/S1357",
        behaviour: "Any pattern turns into copies of itself.",
        pattern: None,
    },
    Preset {
        name: "2x2",
        rule: "B36/S125",
        behaviour: "Patterns made of 2×2 blocks stay made of them.",
        pattern: None,
    },
    Preset {
        name: "Diamoeba",
        rule: "B35678/S5678",
        behaviour: "Dense soups form diamonds with restless edges.",
        pattern: None,
    },
    Preset {
        name: "Morley",
        rule: "B368/S245",
        behaviour: "Settles quickly, leaving slow spaceships and puffers.",
        pattern: None,
    },
    Preset {
        name: "tlife",
        rule: "B3/S2-i34q",
        behaviour: "Life without its blinker: the T-tetromino is a spaceship instead.",
        pattern: Some("tlife-oscillator"),
    },
    Preset {
        name: "Just Friends",
        rule: "B2-a/S12",
        behaviour: "Two parents give a birth unless they touch. Thin lines and many oscillators.",
        pattern: Some("just-friends-glider"),
    },
    Preset {
        name: "LeapLife",
        rule: "B2n3/S23-q",
        behaviour: "Close to Life, with a small spaceship that moves like a knight.",
        pattern: Some("leaplife-knightship"),
    },
    Preset {
        name: "Snowflakes",
        rule: "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
        behaviour: "Soups soon freeze into still lifes, and throw out small, fast ships.",
        pattern: Some("snowflakes-spaceship"),
    },
    Preset {
        name: "Hexagonal Life",
        rule: "B2/S34H",
        behaviour: "Six neighbours: the square grid stands for a slanted honeycomb.",
        pattern: Some("hexagonal-oscillator"),
    },
    Preset {
        name: "Rule 30",
        rule: "W30",
        behaviour: "One dimension, with time drawn downwards: a single cell makes chaos.",
        pattern: Some("rule-30"),
    },
    Preset {
        name: "Rule 110",
        rule: "W110",
        behaviour: "One dimension, and enough to compute anything.",
        pattern: Some("rule-110"),
    },
    Preset {
        name: "LifeHistory",
        rule: "LifeHistory",
        behaviour: "Life, with marks for builders: where cells have been, labels and walls.",
        pattern: Some("marked-gun"),
    },
    Preset {
        name: "Brian's Brain",
        rule: "/2/3",
        behaviour: "Cells fire once and then rest for a generation. Soups fill with spaceships.",
        pattern: Some("brians-brain-oscillator"),
    },
    Preset {
        name: "Star Wars",
        rule: "345/2/4",
        behaviour: "Four states: fleets of ships stream between the forts that they build.",
        pattern: Some("star-wars-fleet"),
    },
    Preset {
        name: "Bosco's Rule",
        rule: "R5,C0,M1,S34..58,B34..45,NM",
        behaviour: "Larger than Life: a cell counts 121, and round bugs crawl about.",
        pattern: Some("bosco-bug"),
    },
    Preset {
        name: "WireWorld",
        rule: "WireWorld",
        behaviour: "Electrons run along wires, from which whole computers have been built.",
        pattern: Some("wireworld-diodes"),
    },
    Preset {
        name: "Langton's Ant",
        rule: "Langtons-Ant",
        behaviour: "One ant wanders for 10,000 steps, and then builds a highway.",
        pattern: Some("langtons-ant"),
    },
    Preset {
        name: "Von Neumann",
        rule: "JvN29",
        behaviour: "The first cellular automaton: signals along arrows, which can build more.",
        pattern: Some("von-neumann-builder"),
    },
];

/// Rules with B0 are here so that they are refused for the right reason. A name that programs use
/// for two rules is here twice, and is refused with both.
pub const OTHER_RULE_NAMES: &[(&str, &str)] = &[
    ("2x2 2", "B3678/S1258"),
    ("3-4 Life", "B34/S34"),
    ("Amoeba", "B357/S1358"),
    ("Anneal", "B4678/S35678"),
    ("AntiLife", "B0123478/S01234678"),
    ("Assimilation", "B345/S4567"),
    ("Bacteria", "B34/S456"),
    ("Blinkers", "B345/S2"),
    ("Bosco", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugs", "B3567/S15678"),
    ("Castles", "B3678/S135678"),
    ("Cheerios", "B35678/S34567"),
    ("Coagulations", "B378/S235678"),
    ("Conway", "B3/S23"),
    ("Conway++", "B3/S234c"),
    ("Conway--", "B3/S2-ei3"),
    ("Conway's", "B3/S23"),
    ("Conway's Game of Life", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("Coral", "B3/S45678"),
    ("Corrosion of Conformity", "B3/S124"),
    ("Dance", "B34/S35"),
    ("DayNight", "B3678/S34678"),
    ("DotLife", "B3/S023"),
    ("DrighLife", "B367/S23"),
    ("DryFlock", "B37/S12"),
    ("DryLife", "B37/S23"),
    ("DryLife without Death", "B37/S012345678"),
    ("EightFlock", "B3/S128"),
    ("EightLife", "B3/S238"),
    ("Electrified Maze", "B45/S12345"),
    ("Eppstein", "B35/S236"),
    ("Feux", "B1358/S0247"),
    ("Flakes", "B3/S012345678"),
    ("Flock", "B3/S12"),
    ("Forest of Ls", "B168/S236"),
    ("Forrest of Ls", "B168/S236"),
    ("Fredkin", "B1357/S02468"),
    ("Fuzz", "B1/S014567"),
    ("Game of Life", "B3/S23"),
    ("Gems", "B3457/S4568"),
    ("Gems Minor", "B34578/S456"),
    ("Geology", "B3578/S24678"),
    ("Gnarl", "B1/S1"),
    ("Grounded Life", "B35/S23"),
    ("H-trees", "B1/S012345678"),
    ("HighFlock", "B36/S12"),
    ("Holstein", "B35678/S4678"),
    ("HoneyFlock", "B38/S128"),
    ("HoneyLife", "B38/S238"),
    ("Iceballs", "B25678/S5678"),
    ("Inkspot", "B3/S012345678"),
    ("InverseLife", "B0123478/S34678"),
    ("Invertamaze", "B028/S0124"),
    ("IronFlock", "B36/S128"),
    ("IronLife", "B36/S238"),
    ("Land Rush", "B35/S234578"),
    ("Land Rush", "B36/S234578"),
    ("Land Rush 2", "B36/S234578"),
    ("Life SkyHigh", "B368/S236"),
    ("Lifeguard 1", "B48/S234"),
    ("Lifeguard 2", "B3/S4567"),
    ("Live Free or Die", "B2/S0"),
    ("Logarithmic replicator rule", "B36/S245"),
    ("Long Life", "B345/S5"),
    ("LowDeath", "B368/S238"),
    ("LowDeath without Death", "B368/S012345678"),
    ("LowFlockDeath", "B368/S128"),
    ("LowLife", "B3/S13"),
    ("LwoD", "B3/S012345678"),
    ("Magnezones", "B3/S123678"),
    ("Majority", "B45678/S5678"),
    ("Maze with Mice", "B37/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Mazectric with Mice", "B37/S1234"),
    ("Move", "B368/S245"),
    ("Neon Blobs", "B08/S4"),
    ("Never happy", "B345/S0456"),
    ("Oils", "B014/S2"),
    ("Oscillators Rule", "B45/S1235"),
    ("Pedestrian Flock", "B38/S12"),
    ("Pedestrian Life", "B38/S23"),
    ("Pedestrian Life without Death", "B38/S012345678"),
    ("Persian Rug", "B234/S"),
    ("Plow World", "B378/S012345678"),
    ("Pseudo Life", "B357/S238"),
    ("Pulsar Life", "B3/S238"),
    ("Replicator 2", "B1357/S02468"),
    ("Rings 'n' Slugs", "B56/S14568"),
    ("Salad", "B2i34c/S2-i3"),
    ("Serviettes", "B234/S"),
    ("Shoots and Roots", "B3/S245678"),
    ("Slow Blob", "B367/S125678"),
    ("Snakeskin", "B1/S134567"),
    ("SnowLife", "B3/S1237"),
    ("Solid islands grow amongst static", "B12678/S15678"),
    ("Spiral and polygonal growth", "B34568/S15678"),
    ("sqrt replicator rule", "B36/S245"),
    ("Stains", "B3678/S235678"),
    ("Standard", "B3/S23"),
    ("Star Trek", "B3/S0248"),
    ("Virus", "B36/S235"),
    ("Vote", "B5678/S45678"),
    ("Vote 4/5", "B4678/S35678"),
    ("Walled Cities", "B45678/S2345"),
    ("Wickstretcher and the Parasites", "B01356/S012345"),
];

/// A name in the form in which names are compared. Case, spaces, apostrophes and the hyphens
/// between words do not matter. Any other sign does: `Conway--` is not `Conway`.
pub fn name_key(name: &str) -> String {
    let name = name.trim().to_lowercase().replace('&', "and");
    let has_inner_hyphens_only = name.trim_matches('-') == name && !name.contains("--");
    let is_ignored = |symbol: char| {
        symbol.is_whitespace()
            || "_'’".contains(symbol)
            || (symbol == '-' && has_inner_hyphens_only)
    };
    name.replace(is_ignored, "")
}

/// The canonical forms of the rules that have this name.
pub fn spellings_of(name: &str) -> &'static [&'static str] {
    static BY_KEY: LazyLock<FxHashMap<String, Vec<&str>>> = LazyLock::new(|| {
        let presets = PRESETS.iter().map(|preset| (preset.name, preset.rule));
        let mut by_key: FxHashMap<String, Vec<&str>> = FxHashMap::default();
        for (name, spelling) in presets.chain(OTHER_RULE_NAMES.iter().copied()) {
            by_key.entry(name_key(name)).or_default().push(spelling);
        }
        by_key
    });
    BY_KEY.get(&name_key(name)).map_or(&[], Vec::as_slice)
}

/// Whether the rule with this canonical form has a name.
pub fn is_named(spelling: &str) -> bool {
    PRESETS.iter().any(|preset| preset.rule == spelling)
        || OTHER_RULE_NAMES.iter().any(|&(_, rule)| rule == spelling)
}

/// Whether it names a rule, and could hardly be a title or plain English, as "Replicator", "Move"
/// and "Rule 110" could.
pub fn is_unmistakable_name(name: &str) -> bool {
    let key = name_key(name);
    let is_coined = (key.contains("life") && key != "life") || name.contains(' ');
    is_coined && !key.starts_with("rule") && !spellings_of(name).is_empty()
}
