//! A small, very fast Prolog engine, made to be embedded.

#[allow(dead_code, unused_imports)]
mod arithmetic;
#[cfg(feature = "puzzle")]
#[allow(dead_code, unused_imports)]
mod puzzle;
#[allow(dead_code, unused_imports)]
mod syntax;
#[allow(dead_code, unused_imports)]
mod term;
