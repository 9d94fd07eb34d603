//! Grids that list each cell's candidates, which are refused and must not pass for puzzles.

pub(super) const REFUSAL: &str = "the line holds pencil marks (each cell's candidates), which are \
    not read; export the givens alone";

/// Whether 81 characters are nine cells with a place for each candidate, as in `1.3....8.`. Read as
/// a puzzle, they would have a digit twice in a column.
#[inline]
pub(super) fn fill_a_line(marks: &[u8; 81]) -> bool {
    let is_cell = |places: &[u8]| {
        (1..).zip(places).all(|(digit, &mark)| mark == 0 || mark == digit) && places != [0; 9]
    };
    let is_twice = |digit: u8| marks.iter().filter(|&&mark| mark == digit).count() > 1;
    marks.chunks(9).all(is_cell) && marks.contains(&0) && (1..=9).any(is_twice)
}

/// Whether a line that is neither a row nor a puzzle has the candidates of one, as in `5 124 38`, or
/// a place for each candidate of a whole grid.
pub(super) fn are_listed(line: &str, cells: usize) -> bool {
    let lists = || line.split(|c: char| !c.is_ascii_digit()).filter(|list| !list.is_empty());
    let rises = |list: &str| list.as_bytes().is_sorted_by(|a, b| a < b) && !list.starts_with('0');
    cells == 729 || matches!(lists().count(), 9 | 81) && lists().all(rises) && !line.contains('.')
}
