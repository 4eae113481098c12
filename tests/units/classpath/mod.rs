mod fixtures;
mod image;
mod jar;
mod jdk;
mod lookup;
mod manifest;
mod sources;
