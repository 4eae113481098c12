//! BIR, Bogor's modelling language: its syntax, and the checking of models that are written in it. Nothing here knows Java.

pub mod model;
pub mod syntax;
