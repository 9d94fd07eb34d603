pub fn rows(_: &mut crate::Table) {}
