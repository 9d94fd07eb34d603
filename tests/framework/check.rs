//! `check` catches each planted fault with a small counterexample, and passes sound plugins.

use proptest::prelude::*;
use tremaux::check::{Check, Fault, FaultKind};
use tremaux::{Deduced, Plugin, Rulebook, Rules, Search, SearchProblem, check, view};

use crate::bare::{Flaw, Jugs, Subsets, Zigzag, subsets};
use crate::walk::{PLANTED, Planted, Walk};

/// Also asserts that the instance is at most `width` wide, and shows the same fault by itself.
fn caught<const COINS: bool>(
    planted: Planted,
    kind: FaultKind,
    rule: Option<&str>,
    width: usize,
) -> Fault {
    PLANTED.set(planted);
    let check = Check::<Walk<COINS>>::default();
    let fault = *check.generated().fault.expect("the fault is found");
    assert_eq!((fault.kind, fault.rule), (kind, rule), "{fault}");
    assert!(fault.instance.split('/').count() <= width, "{fault}");
    let again = check.problems(Walk::parse_all(&fault.instance).unwrap());
    assert_eq!(again.fault.map(|again| again.kind), Some(kind));
    fault
}

macro_rules! planted {
    ($($test:ident: $fault:ident, $kind:ident, $rule:expr, $width:literal;)*) => {$(
        #[test]
        fn $test() {
            caught::<{ matches!(Planted::$fault, Planted::BoundUndercounts | Planted::FalseDominance) }>(Planted::$fault, FaultKind::$kind, $rule, $width);
        }
    )*};
}

planted! {
    a_sign_error_in_the_distance: DistanceSign, LostSolution, Some("distance"), 2;
    parity_reversed: ParityReversed, LostSolution, Some("parity"), 2;
    a_key_without_the_position: KeyWithoutPosition, SharedKey, None, 3;
    a_key_without_the_steps_left: KeyWithoutSteps, SharedKey, None, 3;
    a_bound_that_undercounts: BoundUndercounts, TightBound, Some("coins"), 2;
    a_write_that_bypasses_the_undo_stack: BypassedUndo, BadRewind, None, 2;
    a_skip_that_takes_later_moves_with_it: SkipsTooMuch, LostSolution, Some("early"), 2;
    a_deduction_that_guesses: EagerDeduction, LostSolution, Some("corridor"), 2;
    a_symmetry_that_is_not_there: FalseSymmetry, LostAnswer, Some("mirror"), 2;
    a_greedy_rule_that_claims_dominance: FalseDominance, LostAnswer, Some("greedy"), 2;
    moves_that_depend_on_earlier_visits: MovesDrift, UnstableMoves, None, 2;
    an_order_that_drops_a_move: OrderDropsAMove, OrderChangesSolutions, None, 3;
    a_branch_that_never_ends: NeverEnds, Endless, None, 3;
    an_index_out_of_range: IndexPanic, Panic, None, 3;
}

#[test]
fn a_free_cell_count_off_by_one_is_shown_with_a_real_lost_solution() {
    let fault = caught::<false>(Planted::RoomOffByOne, FaultKind::LostSolution, Some("room"), 2);
    let maze = Walk::<false>::parse_all(&fault.instance).unwrap().remove(0);
    let mut solutions = Search::new(&maze).policy("none").unwrap().solutions().map(Result::unwrap);
    assert!(
        solutions.any(|found| Some(maze.solution(&found.state, &found.moves)) == fault.solution)
    );
    let text = fault.to_string();
    assert!(
        ["`room`", &fault.instance, "@", "lost solution"].iter().all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn sound_plugins_pass_with_every_rule_exercised() {
    Check { instances: Some(120), ..Check::<Walk<false>>::default() }.generated().assert_sound();
    Check { instances: Some(120), ..Check::<Walk<true>>::default() }.generated().assert_sound();
}

#[test]
fn a_rule_that_never_fires_and_a_search_cut_short_are_not_checked() {
    let book = Rulebook::<Walk<false>>::new().cut("idle", "", |_, _| false).unwrap();
    let report = Check { instances: Some(30), ..Check::new(book) }.generated();
    assert!(report.fault.is_none() && report.unchecked_rules().contains(&"idle"));
    assert!(report.to_string().contains("idle      not checked: it never fired"), "{report}");
    assert!(report.to_string().starts_with("incomplete: `idle` never fired"), "{report}");
    assert!(std::panic::catch_unwind(|| report.assert_sound()).is_err());

    let large = Walk::<false>::parse_all("24 S..../...../...../...../....D").unwrap();
    let report = Check { max_nodes: 100, ..Check::<Walk<false>>::default() }.problems(&large);
    assert_eq!((report.instances, report.cut_short), (1, 1));
    assert!(report.to_string().contains("not checked in full"));
}

#[test]
fn values_of_a_bare_problem_pass_although_a_deduction_shortens_their_paths() {
    let problems = [subsets(&[3, 9, 1, 2, 4], 6), subsets(&[5, 5, 5], 10)];
    assert_eq!(check!(&problems).instances, 2);
    assert!(check!(problems).fired["misfit"] > 0);
}

#[test]
fn a_bare_counterexample_is_shown_by_debug_unless_the_view_says_otherwise() {
    let problems = [subsets(&[1], 1), subsets(&[2, -1], 1)];
    let fault = |view| Check::with_view(view).problems(&problems).fault.unwrap().to_string();
    let text = fault(view!(Subsets));
    let shown = "instance (case 2):\n    Subsets { numbers: [2, -1], sum: 1 }\nafter the moves true:\n    Chosen { next: 1, sum: 2 }\nlost solution:\n    true true";
    assert!(text.ends_with(shown), "{text}");
    let text =
        fault(tremaux::View::new().with_label(|_, takes| ["out", "in"][usize::from(takes)].into()));
    assert!(
        text.ends_with("instance: case 2\nafter the moves in\nlost solution:\n    in in"),
        "{text}"
    );
}

#[test]
fn a_counterexample_is_shrunk_through_its_strategy() {
    let problems = |least| {
        (prop::collection::vec(least..9, 0..8), 0..12)
            .prop_map(|(numbers, sum)| subsets(&numbers, sum))
    };
    assert_eq!(check!(any: problems(0)).instances, 400);
    let fault = Check::with_view(view!(Subsets)).any(problems(-9)).fault.unwrap();
    assert_eq!(fault.kind, FaultKind::LostSolution);
    assert!(fault.instance.matches(',').count() <= 3, "{fault}");
}

#[track_caller]
fn fault_of<P: SearchProblem>(
    check: Check<P>,
    problems: &[P],
) -> (FaultKind, Option<&'static str>, String) {
    let report = check.problems(problems);
    let Some(fault) = report.fault else { panic!("{report}") };
    (fault.kind, fault.rule, fault.policy)
}

#[test]
fn prune_and_undo_pass_under_every_setting_although_undo_leaves_unread_leftovers() {
    let report = check!((2..6).map(|size| Zigzag { size, flaw: None }));
    assert!(report.fired["prune"] > 0 && report.fired["ahead"] > 0, "{report}");
    assert_eq!((report.instances, report.settings, report.settings_tried), (4, 3, 3));
}

#[test]
fn faults_in_prune_and_undo_and_under_a_setting_are_caught() {
    for (flaw, kind, rule, policy) in [
        (Flaw::EagerPrune, FaultKind::LostSolution, Some("prune"), "prune"),
        (Flaw::UndoKeepsUsed, FaultKind::BadRewind, None, "none"),
        (Flaw::UndoKeepsWhatPruneReads, FaultKind::BadRewind, None, "none"),
        (Flaw::WrongLookingFar, FaultKind::LostSolution, Some("ahead"), "ahead,look=2"),
    ] {
        let (view, expected) = (view!(Zigzag), (kind, rule, policy.into()));
        let zigzag = |size| Zigzag { size, flaw: Some(flaw) };
        assert_eq!(fault_of(Check::with_view(view), &[zigzag(5)]), expected);
        let fault = Check::with_view(view).any((1..6usize).prop_map(zigzag)).fault.unwrap();
        assert_eq!((fault.kind, fault.rule, fault.policy), expected);
    }
}

#[test]
fn added_deductions_and_orders_are_checked_like_declared_ones() {
    let fault = |rules| {
        let rules = Rulebook::new().with(rules).unwrap();
        fault_of(Check { rules, ..Check::with_view(view!(Subsets)) }, &[subsets(&[1, 2, 3], 3)])
    };
    let greedy = Rules::<Subsets>::new().order("greedy", "", |problem, chosen, buffer| {
        buffer.filter([true], |_| chosen.next < problem.numbers.len())
    });
    assert_eq!(fault(greedy), (FaultKind::OrderChangesSolutions, None, "order=greedy".into()));
    let hasty = Rules::<Subsets>::new().deduce("hasty", "", |_, chosen| match chosen.next {
        0 => {
            chosen.next = 1;
            Deduced::Changed
        }
        _ => Deduced::Nothing,
    });
    assert_eq!(fault(hasty), (FaultKind::LostSolution, Some("hasty"), "hasty".into()));
}

#[test]
fn a_rule_may_drop_only_what_is_worse_than_the_wanted_score() {
    let fault = |rules| {
        let rules = Rulebook::<Walk<true>>::new().with(rules).unwrap();
        Check { instances: Some(30), ..Check::new(rules) }.generated().fault.map(|fault| fault.rule)
    };
    let rules = Rules::<Walk<true>>::new;
    assert_eq!(fault(rules().cut_with("poor", "", |_, _, cx| cx.wanted_score() > Some(16))), None);
    assert_eq!(
        fault(rules().cut_with("poor", "", |_, _, cx| cx.wanted_score() > Some(0))),
        Some(Some("poor"))
    );
}

fn check_jugs<const COSTED: bool>() {
    let jugs = |sizes, wanted| Jugs::<COSTED> { sizes, wanted, keyed_jugs: 2 };
    // The second has no solution, and the third's is 24 moves long.
    let report = check!([jugs([3, 5], 4), jugs([4, 6], 3), jugs([13, 15], 14)]);
    assert!(report.cut_short == 0 && report.key_pairs > Some(0), "{report}");

    let check = || Check::with_view(view!(Jugs<COSTED>));
    for half_keyed in [jugs([13, 15], 14), jugs([7, 11], 2), jugs([29, 5], 12)] {
        assert_eq!(
            fault_of(check(), &[Jugs { keyed_jugs: 1, ..half_keyed }]).0,
            FaultKind::SharedKey
        );
    }
    let rules =
        Rulebook::<Jugs<COSTED>>::new().cut("far", "", |_, (held, _)| held.contains(&8)).unwrap();
    let (kind, rule, _) = fault_of(Check { rules, ..check() }, &[jugs([13, 15], 14)]);
    assert_eq!((kind, rule), (FaultKind::LostSolution, Some("far")));
}

#[test]
fn states_that_recur_are_checked_far_from_the_root() {
    check_jugs::<false>();
    check_jugs::<true>();
}
