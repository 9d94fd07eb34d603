//! A comparison as a page.

use serde_json::json;

use super::{Comparison, PolicyResult};

impl Comparison {
    /// One HTML file with the tables and charts, that opens offline.
    pub fn html(&self) -> String {
        let times = |result: &PolicyResult| {
            result
                .cases
                .iter()
                .map(|case| (case.case, case.seconds as f32, case.answer.is_some()))
                .collect::<Vec<_>>()
        };
        let policies: Vec<_> = self
            .policies
            .iter()
            .map(|result| json!({"name": result.policy, "cases": times(result)}))
            .collect();
        let data = json!({"title": format!("{}: {}", self.problem, self.task), "blocks": self.blocks(), "policies": policies, "worth": self.worth});
        crate::tools::page::assemble(
            include_str!("page/report.html"),
            include_str!("page/report.css"),
            &[include_str!("page/report.js")],
            &data,
        )
    }
}
