//! Writes the buffers of layouts.comp into the current folder, through its structs for Rust.

include!(env!("HOST_STRUCTS"));
use layouts_comp::{Particles, Particles_positions, Push, Scene, Tight};

fn bytes<T>(value: &T) -> &[u8] {
    // SAFETY: all padding in the structs is a field, so every byte has a value.
    unsafe { std::slice::from_raw_parts(std::ptr::from_ref(value).cast(), size_of::<T>()) }
}

fn main() -> std::io::Result<()> {
    let mut scene = Scene {
        near: 1.0,
        ..Default::default()
    };
    scene.eye[2] = 2.0;
    scene.weights[1].value = 3.0;
    scene.weights[2].value = 4.0;
    scene.turn[1][2] = 5.0;
    scene.turn[2][0] = 6.0;
    scene.rows[2][1] = 7.0;
    scene.sun.range = 8.0;
    scene.lights[0].cone[1] = 9.0;
    scene.lights[1].colour[0] = 10.0;
    std::fs::write("scene.bin", bytes(&scene))?;

    let mut tight = Tight::default();
    tight.wide.large = 11.0;
    tight.wide.tail = 12.0;
    tight.after = 13.0;
    tight.halves[2] = 0x4b00;
    tight.byte = 15;
    tight.first = 16;
    tight.points[39][1] = 17.0;
    std::fs::write("tight.bin", bytes(&tight))?;

    let head = Particles {
        count: 18,
        ..Default::default()
    };
    let mut positions = [Particles_positions::default(); 2];
    positions[1].value[2] = 19.0;
    std::fs::write("particles.bin", [bytes(&head), bytes(&positions)].concat())?;

    let mut push = Push::default();
    push.corner[1] = 20;
    std::fs::write("push.bin", bytes(&push))
}
