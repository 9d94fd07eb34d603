//! Bytes into words and lines.

use tremaux::{Buffer, Case, Dice, Input, InputError, Plugin, SearchProblem, Setting};

use crate::graph::{Graph, PLAIN};

fn texts(bytes: &[u8]) -> Result<Vec<Vec<String>>, String> {
    let mut input = Input::new("in.txt", bytes);
    let mut texts = Vec::new();
    while input.next_case::<Graph<PLAIN>>().map_err(|error| error.to_string())?.is_some() {
        texts.push(input.case_text().split_whitespace().map(String::from).collect());
    }
    Ok(texts)
}

#[test]
fn encodings_line_ends_and_spaces_make_no_difference() {
    let expected = texts(b"1 2\n3 4\n").unwrap();
    assert_eq!(expected, [["1", "2"], ["3", "4"]]);
    for text in ["1 2 3 4", "\u{feff}1\u{a0}2\r\n\r\n \t3\n4 \u{3000}\n\n", "1 2\r3 4\r"] {
        assert_eq!(texts(text.as_bytes()).unwrap(), expected);
    }
    for encode in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(
            texts(&"\u{feff}1 2\r\n3 4".encode_utf16().flat_map(encode).collect::<Vec<_>>())
                .unwrap(),
            expected
        );
    }
}

#[test]
fn errors_name_file_line_case_and_cause() {
    assert_eq!(
        texts(b"1 2\r\n\r\n3 99").unwrap_err(),
        "in.txt, line 3, case 2: the size must be a whole number from 1 to 40, not `99`"
    );
    assert_eq!(
        texts(b"1 2\r3\n\n").unwrap_err(),
        "in.txt, line 2, case 2: the input ends where the size should be"
    );
    assert!(texts(b"\x1b").unwrap_err().ends_with("not `\\u{1b}`"));
}

/// A line of words, with `#` comments, titles in brackets and a setting.
#[derive(Debug, PartialEq)]
struct Words(String, Option<String>);

impl SearchProblem for Words {
    type State = ();
    type Move = ();
    type Moves = std::iter::Empty<()>;

    fn root(&self) {}
    fn moves(&self, (): &(), _: Buffer<'_, ()>) -> Self::Moves {
        std::iter::empty()
    }
    fn apply(&self, (): &mut (), (): ()) {}
    fn goal(&self, (): &()) -> bool {
        true
    }
}

impl Plugin for Words {
    const NAME: &'static str = "words";
    const SETTINGS: &'static [Setting] = &[Setting::new("width", "")
        .read_with(|input| input.number("the width", 1..=9).map(|width| width.to_string()))];

    fn parse(input: &mut Input<'_>) -> Result<Option<Self>, InputError> {
        input.skip_titles(|line| line.starts_with('['))?;
        input.skip_comments(|line| line.starts_with('#'))?;
        let width = input.setting("width").map(String::from);
        Ok(input.line_before("#")?.map(|line| Self(line.into(), width)))
    }

    fn generate(_: usize, _: &mut Dice) -> String {
        "word".into()
    }
}

#[test]
fn bytes_that_are_not_utf8_are_an_error_only_in_data() {
    let mut input =
        Input::new("in.txt", &b"[\xe9]\n# \xe9\na # \xe9\n\xef\xbf\xbd\n\nb\xe9 # c\n"[..]);
    assert_eq!(input.next_case(), Ok(Some(Words("a".into(), None))));
    assert_eq!(input.next_case(), Ok(Some(Words("\u{fffd}".into(), None))));
    let error = input.next_case::<Words>().unwrap_err();
    assert!(error.line == 6 && error.cause.contains("not UTF-8"), "{error}");
    assert!(texts(b"1 2\n3\xa04").unwrap_err().contains("line 2, case 2: the line has bytes"));
}

#[test]
fn a_setting_holds_for_the_cases_below_it_and_travels_with_their_text() {
    let text = "[title]\nwidths\nWidth: 03\na\nb\n# note\nwidth\n4\n# note\nc\nwidth=5";
    let cases = Case::<Words>::parse_all(text).unwrap();
    let widths: Vec<_> = cases.iter().map(|case| case.problem.1.as_deref()).collect();
    assert_eq!(widths, [None, Some("3"), Some("3"), Some("4")]);
    for case in cases {
        assert_eq!(Words::parse_all(&case.text).unwrap(), [case.problem]);
    }
    assert_eq!(Words::parse_all("a\nwidth 10\nb").unwrap_err().line, 2);

    let mut input = Input::new("in.txt", &b"a"[..]);
    for (name, value) in [("depth", "1"), ("width", ""), ("width", "0"), ("width", "1 2")] {
        assert!(input.set::<Words>(name, value).is_err());
    }
    input.set::<Words>("width", " 7").unwrap();
    assert_eq!(input.next_case(), Ok(Some(Words("a".into(), Some("7".into())))));
}

#[test]
fn a_line_without_end_is_refused() {
    let error = Input::new("zeros", std::io::repeat(0))
        .next_case::<Graph<PLAIN>>()
        .map(|_| ())
        .unwrap_err();
    assert_eq!(error.cause, "the line is longer than 64 MiB");
}

#[test]
fn an_empty_input_has_no_cases() {
    assert!(Graph::<PLAIN>::parse_all(" \n").unwrap().is_empty());
    assert_eq!(Case::<Graph<PLAIN>>::parse_all("5 6").unwrap()[0].number, 1);
}
