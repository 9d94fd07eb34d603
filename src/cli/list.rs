//! `list` and `generate`.

use std::fmt::Write;

use serde_json::json;

use super::answer::{push_json, push_line};
use super::console::print;
use super::{Failure, Status};
use crate::{Catalog, Dice, Keeps, Plugin};

pub(super) fn describe<P: Plugin>(catalog: &Catalog, json: bool) -> Result<String, Failure> {
    let policies = catalog.policy_names().map(|name| {
        let (solving, mut counting) = (catalog.read(name, false)?, catalog.read(name, true)?);
        if catalog.unbounded {
            // A count finds the optimum by deepening too; only its last pass has no need to.
            counting.strategy = solving.strategy;
        }
        Ok((name, catalog.spell(&solving), catalog.spell(&counting)))
    });
    let policies = policies.collect::<Result<Vec<_>, Failure>>()?;
    let mut text = String::new();
    if json {
        let rules: Vec<_> = catalog.rules.values().map(|rule| json!({"name": rule.name, "about": rule.about, "keeps_all": rule.keeps == Keeps::All})).collect();
        let orders: Vec<_> = catalog
            .orders
            .iter()
            .map(|(name, order)| json!({"name": name, "about": order.1}))
            .collect();
        let policies: Vec<_> = policies
            .iter()
            .map(|(name, solve, count)| json!({"name": name, "solve": solve, "count": count}))
            .collect();
        let settings: Vec<_> = P::SETTINGS
            .iter()
            .map(|setting| json!({"name": setting.name, "about": setting.about}))
            .collect();
        let line = json!({"settings": settings, "name": P::NAME, "aliases": P::ALIASES, "about": P::ABOUT, "format": P::FORMAT, "rules": rules, "orders": orders, "policies": policies});
        push_json(&mut text, &line);
        return Ok(text);
    }
    text += &[&[P::NAME], P::ALIASES].concat().join(", ");
    let _ = writeln!(text, "{}{}", if P::ABOUT.is_empty() { "" } else { ": " }, P::ABOUT);
    text.extend((!P::FORMAT.is_empty()).then(|| format!("  format: {}\n", P::FORMAT)));
    let rules = catalog.rules.values().map(|rule| {
        (
            rule.name,
            format!(
                "{}{}",
                rule.about,
                if rule.keeps == Keeps::All { "" } else { " (not when counting)" }
            ),
        )
    });
    let orders = catalog.orders.iter().map(|(&name, order)| (name, order.1.to_string()));
    let policies = policies.into_iter().map(|(name, solve, count)| {
        (name, if solve == count { solve } else { format!("{solve} (counting: {count})") })
    });
    let settings = P::SETTINGS.iter().map(|setting| (setting.name, setting.about.to_string()));
    let sections: [(_, Vec<_>); 4] = [
        ("settings (--set)", settings.collect()),
        ("rules", rules.collect()),
        ("orders", orders.collect()),
        ("policies", policies.collect()),
    ];
    let width =
        sections.iter().flat_map(|section| &section.1).map(|row| row.0.len()).max().unwrap_or(0);
    for (title, rows) in sections.iter().filter(|section| !section.1.is_empty()) {
        let _ = writeln!(text, "  {title}:");
        text.extend(rows.iter().map(|(name, about)| format!("    {name:width$}  {about}\n")));
    }
    Ok(text)
}

/// `size`, if the plugin can generate it.
pub(super) fn vet_size<P: Plugin>(size: usize) -> Result<usize, Failure> {
    let out_of_range = || {
        Failure::new(format!(
            "--size must be from {} to {} for {}, not {size}",
            P::SIZES.start(),
            P::SIZES.end(),
            P::NAME
        ))
    };
    P::SIZES.contains(&size).then_some(size).ok_or_else(out_of_range)
}

pub(super) fn generate<P: Plugin>(
    size: Option<usize>,
    cases: u64,
    seed: u64,
) -> Result<Status, Failure> {
    let size = size.map_or(Ok(*P::CHECK_SIZES.end()), vet_size::<P>)?;
    if P::ONE_CASE_A_FILE && cases > 1 {
        return Err(Failure::new(format!(
            "a {} file holds one case; vary --seed to get more files",
            P::NAME
        )));
    }
    let mut dice = Dice::new(seed);
    let mut text = String::new();
    for _ in 0..cases {
        push_line(&mut text, &P::generate(size, &mut dice));
        if text.len() > 1 << 15 {
            print(&std::mem::take(&mut text))?;
        }
    }
    if !P::TERMINATOR.is_empty() {
        push_line(&mut text, P::TERMINATOR);
    }
    print(&text).map(|()| Status::Finished)
}
