//! Mistakes that must not compile. Stable Rust lets a `compile_fail` example fail for any reason, so
//! each has a twin that compiles, and that differs only in the line at fault.

macro_rules! example {
    ($fence:literal, $rules:literal, $line:literal) => {
        concat!(
            "```",
            $fence,
            "
use tremaux::*;
struct Sum;
impl SearchProblem for Sum {
    ",
            $line,
            "
    const RULES: Rules<Self> = Rules::<Self>::new()",
            $rules,
            ";
    type State = i64;
    type Move = i64;
    type Moves = std::ops::Range<i64>;
    fn root(&self) -> i64 { 0 }
    fn moves(&self, _: &i64, _: Buffer<i64>) -> Self::Moves { 0..0 }
    fn apply(&self, sum: &mut i64, step: i64) { *sum += step }
    fn goal(&self, _: &i64) -> bool { true }
}
assert!(Search::new(&Sum).best().unwrap().is_some());
```"
        )
    };
}

macro_rules! mistake {
    ($name:ident, rules: $rules:literal, wrong: $wrong:literal, right: $right:literal) => {
        #[doc = example!("compile_fail,E0080", $rules, $wrong)]
        #[doc = example!("", $rules, $right)]
        struct $name;
    };
}

mistake!(
    BoundWithoutObjective,
    rules: r#".bound("so-far", "", |_, &sum| sum)"#,
    wrong: "",
    right: "const OBJECTIVE: Objective = Objective::Minimize;"
);

mistake!(
    DeductionWithUndo,
    rules: r#".deduce("forced", "", |_, _| Deduced::Nothing)"#,
    wrong: "const UNDO: Option<fn(&Self, &mut i64, i64)> = Some(|_, sum, step| *sum -= step);",
    right: ""
);
