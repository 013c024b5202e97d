//! Many rules: a small search of the same soups under each, and a ranking.

use super::options::{SearchOptions, SearchScale};
use crate::analysis::{RuleSurvey, SearchPlan, neighbours_of, survey_rule};
use crate::cli::console::Console;
use crate::engine::EngineKind;
use crate::life::{Error, Result, Rule, format_count};
use rustc_hash::FxHashSet;

/// The table shows the highest of a rule's periods.
const PERIODS_SHOWN: usize = 6;

/// After Ctrl+C, the rules that are done are ranked.
pub fn rank(named: &[Rule], options: &SearchOptions, console: &Console) -> Result<()> {
    let setup = options.machine.setup()?;
    if options.output.is_some() || options.checkpoint.is_some() {
        return Err(Error::invalid(
            "--output and --checkpoint are for a search of one rule",
        ));
    }
    if !matches!(setup.engine, EngineKind::Auto | EngineKind::Tiles)
        || setup.devices.wanted().is_some()
    {
        return Err(Error::invalid(
            "many rules are ranked only on tiles; leave out --engine and --adapter",
        ));
    }
    let plan = options.plan(named[0], &SearchScale::MANY_RULES)?;
    let soups = options.soups(&SearchScale::MANY_RULES)?;
    let plans = plans_for(named, &plan, options.neighbours)?;

    console.catch_interrupts();
    let rule_count = plans.len();
    let bar = console.show_run_progress("searching", 0, rule_count as u64);
    let mut surveys = Vec::new();
    let surveyed = plans.into_iter().try_for_each(|plan| {
        let rule = plan.rule;
        console.relabel_progress(rule.to_string());
        let survey = survey_rule(plan, soups.clone(), &setup, &console.progress);
        surveys.push(survey.map_err(|error| error.at(rule))?);
        bar.report(surveys.len() as u64);
        Ok(())
    });
    console.hide_progress();
    surveys.sort_by(RuleSurvey::compare);
    let printed = if options.json {
        surveys
            .iter()
            .try_for_each(|survey| console.print_json(survey))
    } else {
        console.print_lines(&table(&surveys, rule_count, &plan))
    };
    surveyed.and(printed)
}

/// Each rule comes once.
fn plans_for(named: &[Rule], plan: &SearchPlan, with_neighbours: bool) -> Result<Vec<SearchPlan>> {
    let under = |rule| SearchPlan {
        rule,
        ..plan.clone()
    };
    let mut rules = named.to_vec();
    for &rule in named {
        under(rule).check()?;
        if with_neighbours {
            rules.extend(
                neighbours_of(rule, 0)?
                    .into_iter()
                    .map(|nearby| nearby.rule),
            );
        }
    }
    let mut seen = FxHashSet::default();
    rules.retain(|&rule| seen.insert(rule));
    Ok(rules.into_iter().map(under).collect())
}

/// There are fewer surveys than rules after Ctrl+C.
fn table(surveys: &[RuleSurvey], rule_count: usize, plan: &SearchPlan) -> Vec<String> {
    let rules = match surveys.len() {
        done if done < rule_count => format!("{done} of {rule_count} rules"),
        1 => "1 rule".to_owned(),
        all => format!("{all} rules"),
    };
    let widths = surveys.iter().map(|survey| survey.rule.to_string().len());
    let width = widths.fold("rule".len(), usize::max);
    let mut lines = vec![
        format!(
            "{rules}, best first, by soups of {}, {}, to generation {}",
            plan.root,
            plan.symmetry,
            format_count(plan.max_generations)
        ),
        format!(
            "{:<width$}    soups  unsettled  kinds of ship  of oscillator  highest periods",
            "rule"
        ),
    ];
    for survey in surveys {
        let periods = survey.oscillator_periods.iter().rev().take(PERIODS_SHOWN);
        let line = format!(
            "{:<width$} {:>8} {:>9.1}% {:>14} {:>14}  {}",
            survey.rule.to_string(),
            format_count(survey.soups),
            100.0 * survey.share_unsettled,
            survey.spaceships.len(),
            survey.oscillators,
            Vec::from_iter(periods.map(u64::to_string)).join(" "),
        );
        lines.push(line.trim_end().to_owned());
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ranking_that_was_stopped_says_how_many_rules_there_were() {
        let plan = SearchPlan {
            root: "k_test".to_owned(),
            symmetry: Default::default(),
            rule: Rule::LIFE,
            max_generations: 100,
        };
        let survey = survey_rule(plan.clone(), 0..1, &Default::default(), &Default::default());
        let surveys = [survey.unwrap()];
        assert!(table(&surveys, 3, &plan)[0].starts_with("1 of 3 rules, "));
        assert!(table(&surveys, 1, &plan)[0].starts_with("1 rule, "));
    }
}
