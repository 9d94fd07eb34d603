//! Tempter of the Bone against a plain recursion, published counts and a checker of routes.

mod input;
mod oracle;
mod search;
