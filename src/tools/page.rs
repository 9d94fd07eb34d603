//! Putting a page's files and its data together as one HTML file that needs no network.

use serde::Serialize;

const SHARED_STYLE: &str = include_str!("page.css");
const SHARED_SCRIPT: &str = include_str!("page.js");

/// `html` has the marks `/*STYLE*/`, `/*SCRIPT*/` and `/*DATA*/`. The data goes in last, so that no
/// text in it is taken for a mark.
pub(crate) fn assemble(html: &str, style: &str, scripts: &[&str], data: &impl Serialize) -> String {
    // With no `<` in it, no text in the data can end its script element.
    let data = serde_json::to_string(data).expect("a page's data is plain").replace('<', "\\u003c");
    html.replacen("/*STYLE*/", &[SHARED_STYLE, style].concat(), 1)
        .replacen("/*SCRIPT*/", &[SHARED_SCRIPT, &scripts.concat()].concat(), 1)
        .replacen("/*DATA*/", &data, 1)
}
