import type { Stage } from "sheen";

import mandelbrot from "../../examples/mandelbrot.comp";
import blur from "./examples/blur.frag";
import camera from "./examples/camera.rgen";
import lighting from "./examples/lighting.frag";
import skinning from "./examples/skinning.vert";

export const examples = [
  { title: "Lighting", name: "lighting", stage: "frag", source: lighting },
  { title: "Gaussian blur", name: "blur", stage: "frag", source: blur },
  { title: "Skinning", name: "skinning", stage: "vert", source: skinning },
  { title: "Mandelbrot set", name: "mandelbrot", stage: "comp", source: mandelbrot },
  { title: "Ray generation", name: "camera", stage: "rgen", source: camera },
] as const satisfies { title: string; name: string; stage: Stage; source: string }[];
