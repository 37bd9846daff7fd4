//! The algorithms that users can name. They fill columns, and know nothing of files or formats.

pub(crate) mod backtrack;
pub(crate) mod fewest;
#[cfg(test)]
pub(crate) mod fixtures;
pub(crate) mod lanes;
pub(crate) mod particles;
pub(crate) mod portfolio;
pub(crate) mod repair;
pub(crate) mod split;
pub(crate) mod symmetric;
pub(crate) mod textbook;
pub(crate) mod triangles;
