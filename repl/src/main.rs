//! The `oxylog` command.

fn main() {}
