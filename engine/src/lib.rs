//! A small, very fast Prolog engine, made to be embedded.
