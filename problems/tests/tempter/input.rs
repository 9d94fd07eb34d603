use tremaux::{Input, Plugin, Search};
use tremaux_problems::tempter::Tempter;

const CLEAN: &str = "2 4 4\nS...\n.X.D\n2 3 5\nS..\nX.D\n0 0 0\n";

fn answers(text: &str) -> Vec<String> {
    let answer = |maze: &Tempter| maze.answer(Search::new(maze).first().unwrap().as_ref());
    Tempter::parse_all(text).unwrap().iter().map(answer).collect()
}

#[test]
fn the_sample_has_both_answers() {
    let sample = include_str!("../../samples/tempter.txt");
    assert_eq!(answers(sample), ["YES", "NO", "YES", "NO", "YES"]);
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    for text in [
        CLEAN.into(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "  \n\n "),
        CLEAN.replace('\n', " "),
        CLEAN.replace(' ', "\u{a0}"),
        CLEAN.replace('.', " . "),
        CLEAN.replace("...", "…"),
        CLEAN.replace("\n0 0 0\n", ""),
        CLEAN.to_lowercase(),
        format!("\u{feff}Sample Input\n{CLEAN}"),
    ] {
        assert_eq!(answers(&text), ["YES", "NO"], "{text}");
    }
}

#[test]
fn a_title_may_be_in_any_encoding() {
    for title in
        [&b"\xd1\xf9\xc0\xfd"[..], b"1010 \xb9\xc7\xcd\xb7", b"1010 Entr\xe9e", b"Entr\xe9e"]
    {
        let bytes = [title, b"\n", CLEAN.as_bytes()].concat();
        let maze = Input::new("file", &bytes[..]).next_case::<Tempter>().unwrap().unwrap();
        assert_eq!((maze.height(), maze.width(), maze.steps()), (2, 4, 4));
    }
}

#[test]
fn errors_name_the_line_the_case_and_the_cause() {
    for (case, line, cause) in [
        ("2 3 3\nS..\n.D", 5, "row 2 has 2 cells"),
        ("2 3 3\nS.#\n..D", 4, "unknown cell `#`"),
        ("2 3 3\n...\n..D", 5, "no start"),
        ("2 3 3\nS..\n...", 5, "no door"),
        ("2 3 3\nS..\nS.D", 5, "second `S`"),
        ("2 3 3\nSDD\n...", 4, "second `D`"),
        ("2 3 3\nS.D\n0 0 0", 5, "cut off"),
        ("2 3", 3, "the time T"),
        ("2 3 -1", 3, "the time T"),
        ("0 3 1", 3, "not 0×3"),
        ("1000000 1000000 1", 3, "not 1000000×1000000"),
        ("99999999999999999999 1 1", 3, "the height"),
    ] {
        let error = Tempter::parse_all(&format!("1 2 1\nSD\n{case}")).unwrap_err();
        assert!((error.line, error.case) == (line, 2) && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn the_constructor_refuses_what_is_no_maze() {
    for rows in [&[][..], &["S.", "D"], &["S?D"], &["S."], &["SSD"]] {
        assert!(Tempter::new(rows, 1).is_err(), "{rows:?}");
    }
}
