//! A small, very fast Prolog engine, made to be embedded.

#[allow(dead_code, unused_imports)]
mod term;
