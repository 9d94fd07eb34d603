//! `list` and `generate`.

use std::fmt::Write;

use serde_json::json;

use super::answer::{push_json, push_line};
use super::console::print;
use super::declared::Declared;
use super::failure::{Failure, Status};
use super::plugins::AnyPlugin;
use crate::model::dice::Dice;
use crate::model::rule::Keeps;
use crate::table::Table;
use crate::tools::plugin::Input;

pub(super) fn describe(plugin: &AnyPlugin, json: bool) -> Result<String, Failure> {
    let declared = &plugin.declared;
    let policy = plugin.policy("none")?;
    let catalog = &policy.schedules().catalog;
    let prune = catalog.rules[usize::from(catalog.prune())].name;
    let prune_alone = plugin.policy(prune)?;
    let uses_prune = declared.check_sizes.clone().any(|size| {
        let example = (declared.generate)(size, &mut Dice::new(0));
        let example = (declared.parse)(&mut Input::new("", example.as_bytes())).ok().flatten();
        example.is_some_and(|example| prune_alone.prunes(example))
    });
    let shown_rules = || catalog.rules().filter(|rule| uses_prune || rule.name != prune);
    let spell = |plan| catalog.spell(&if uses_prune { plan } else { catalog.without_prune(&plan) });
    let policies = catalog.policy_names().map(|name| {
        let (solving, mut counting) = (catalog.read(name, false)?, catalog.read(name, true)?);
        if catalog.unbounded {
            // A count finds the optimum by deepening too; only its last pass has no need to.
            counting.strategy = solving.strategy;
        }
        Ok((name, spell(solving), spell(counting)))
    });
    let policies = policies.collect::<Result<Vec<_>, Failure>>()?;
    let mut text = String::new();
    if json {
        let rules: Vec<_> = shown_rules().map(|rule| json!({"name": rule.name, "about": rule.about, "keeps_all": rule.keeps == Keeps::All})).collect();
        let orders: Vec<_> = catalog
            .order_names()
            .map(|(name, about)| json!({"name": name, "about": about}))
            .collect();
        let terms = catalog
            .settings()
            .map(|term| json!({"name": term.name, "about": term.about, "default": term.default}));
        let policies: Vec<_> = policies
            .iter()
            .map(|(name, solve, count)| json!({"name": name, "solve": solve, "count": count}))
            .collect();
        let settings: Vec<_> = declared
            .settings
            .iter()
            .map(|setting| json!({"name": setting.name, "about": setting.about}))
            .collect();
        let line = json!({"settings": settings, "name": declared.name, "aliases": declared.aliases, "about": declared.about, "format": declared.format, "rules": rules, "policy_settings": terms.collect::<Vec<_>>(), "orders": orders, "policies": policies});
        push_json(&mut text, &line);
        return Ok(text);
    }
    text += &declared.names().collect::<Vec<_>>().join(", ");
    let _ =
        writeln!(text, "{}{}", if declared.about.is_empty() { "" } else { ": " }, declared.about);
    text.extend((!declared.format.is_empty()).then(|| format!("  format: {}\n", declared.format)));
    let rules = shown_rules().map(|rule| {
        (
            rule.name,
            format!(
                "{}{}",
                rule.about,
                if rule.keeps == Keeps::All { "" } else { " (not when counting)" }
            ),
        )
    });
    let orders = catalog.order_names().map(|(name, about)| (name, about.to_string()));
    let terms = catalog
        .settings()
        .map(|term| (term.name, format!("{} ({} unless set)", term.about, term.default)));
    let policies = policies.into_iter().map(|(name, solve, count)| {
        (name, if solve == count { solve } else { format!("{solve} (counting: {count})") })
    });
    let settings =
        declared.settings.iter().map(|setting| (setting.name, setting.about.to_string()));
    let sections: [(_, Vec<_>); 5] = [
        ("settings (--set)", settings.collect()),
        ("rules", rules.collect()),
        ("orders", orders.collect()),
        ("policy settings", terms.collect()),
        ("policies", policies.collect()),
    ];
    for (title, rows) in sections.into_iter().filter(|(_, rows)| !rows.is_empty()) {
        let _ = writeln!(text, "  {title}:");
        let table = Table::of_texts(rows.into_iter().map(|(name, about)| [name.into(), about]));
        text.extend(table.lines().map(|line| format!("    {line}\n")));
    }
    Ok(text)
}

/// `size`, if the plugin can generate it.
pub(super) fn vet_size(plugin: &Declared, size: usize) -> Result<usize, Failure> {
    let Declared { name, sizes, .. } = plugin;
    if sizes.contains(&size) {
        return Ok(size);
    }
    let (least, most) = (sizes.start(), sizes.end());
    Err(Failure::new(format!("--size must be from {least} to {most} for {name}, not {size}")))
}

pub(super) fn generate(
    declared: &Declared,
    size: Option<usize>,
    cases: u64,
    seed: u64,
) -> Result<Status, Failure> {
    let size = size.map_or(Ok(*declared.check_sizes.end()), |size| vet_size(declared, size))?;
    if declared.one_case_a_file && cases > 1 {
        return Err(Failure::new(format!(
            "a {} file holds one case; vary --seed to get more files",
            declared.name
        )));
    }
    let mut dice = Dice::new(seed);
    let mut text = String::new();
    for _ in 0..cases {
        push_line(&mut text, &(declared.generate)(size, &mut dice));
        if text.len() > 1 << 15 {
            print(&std::mem::take(&mut text))?;
        }
    }
    if !declared.terminator.is_empty() {
        push_line(&mut text, declared.terminator);
    }
    print(&text).map(|()| Status::Finished)
}
