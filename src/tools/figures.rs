//! Numbers as people read them.

/// Estimates that outgrow `f64` stop at its end, and so do the times worked out from them.
const OUT_OF_RANGE: f64 = 1e280;

/// A whole number with its thousands set off.
pub(crate) fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// The same for one that may be negative.
pub(crate) fn signed(number: i64) -> String {
    format!("{}{}", if number < 0 { "-" } else { "" }, grouped(number.unsigned_abs()))
}

/// A share from 0 to 1.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

/// A number that is only good to three digits.
pub(crate) fn rough(number: f64) -> String {
    match number.abs() {
        ..1e3 if (number - number.round()).abs() < 1e-9 => format!("{number:.0}"),
        ..10.0 => format!("{number:.2}"),
        ..100.0 => format!("{number:.1}"),
        ..1e3 => format!("{number:.0}"),
        size @ ..1e12 => {
            let unit = 10f64.powi(size.log10() as i32 - 2);
            format!(
                "{}{}",
                if number < 0.0 { "-" } else { "" },
                grouped(((size / unit).round() * unit) as u64)
            )
        }
        ..=OUT_OF_RANGE => format!("{number:.2e}"),
        _ => format!("over {OUT_OF_RANGE:e}"),
    }
}

/// A time in the unit that suits it.
pub(crate) fn time(seconds: f64) -> String {
    const DAY: f64 = 86_400.0;
    let (unit, name) = match seconds.abs() {
        ..1e-6 => (1e-9, "ns"),
        ..1e-3 => (1e-6, "µs"),
        ..1.0 => (1e-3, "ms"),
        ..120.0 => (1.0, "s"),
        ..7200.0 => (60.0, "min"),
        ..172_800.0 => (3600.0, "h"),
        ..63_000_000.0 => (DAY, "days"),
        _ => (365.25 * DAY, "years"),
    };
    format!("{} {name}", rough(seconds / unit))
}

/// `1 case`, `2 cases`.
pub(crate) fn plural(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

#[test]
fn figures_keep_three_digits() {
    assert_eq!([grouped(0), grouped(1_234_567)], ["0", "1,234,567"]);
    assert_eq!(
        [7.0, 1.234, -27_358_553.0, 2.5e20].map(rough),
        ["7", "1.23", "-27,400,000", "2.50e20"]
    );
    assert_eq!([0.01234, 90.5, 1e9].map(time), ["12.3 ms", "90.5 s", "31.7 years"]);
}
