//! Writes the embedded module to standard output, where a game would give it to `ash::util::read_spv`.
use std::io::{self, Write};

const SKY_FRAG: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/sky.frag.spv"));

fn main() -> io::Result<()> {
    io::stdout().write_all(SKY_FRAG)
}
