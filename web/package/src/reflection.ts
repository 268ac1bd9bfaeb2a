// Version 1 of the JSON of `sheen reflect`, which docs/reference/formats.md describes.

export interface Length {
  /** 0 if it is chosen at run time, and null if it is undefined. */
  length: number | null;
  spec_id?: number;
  computed?: boolean;
  stride?: number;
}

/** A variable, or a member of one. */
export interface Variable {
  name: string;
  /** Of one element: a GLSL name such as "vec4", or a word such as "struct" or "image". */
  type: string;
  type_name?: string;
  members?: Variable[];
  array?: Length[];
  /** An index into `pointees`. */
  pointee?: number;
  image?: {
    dim: string;
    depth: boolean;
    arrayed: boolean;
    multisampled: boolean;
    format: string;
    component_type: string;
  };
  /** For a binding, such as "uniform_buffer". */
  kind?: string;
  set?: number;
  binding?: number;
  input_attachment_index?: number;
  offset?: number;
  matrix_stride?: number;
  size?: number;
  location?: number;
  component?: number;
  index?: number;
  built_in?: string;
  semantic?: string;
  stream?: number;
  xfb_buffer?: number;
  xfb_stride?: number;
  per_vertex?: boolean;
  decorations?: string[];
  /** Indices into `entry_points`. */
  used_by?: number[];
  /** For an input or an output. */
  used?: boolean;
}

export interface EntryPoint {
  name: string;
  /** An execution model, such as "Fragment". */
  stage: string;
  inputs: Variable[];
  outputs: Variable[];
  workgroup_size?: [Length, Length, Length];
}

export interface SpecConstant {
  name: string;
  id: number;
  type: string;
  default: number | boolean | null;
  used_by: number[];
}

export interface Reflection {
  version: 1;
  entry_points: EntryPoint[];
  bindings: Variable[];
  push_constants: Variable[];
  shader_records: Variable[];
  spec_constants: SpecConstant[];
  pointees: Omit<Variable, "name">[];
}
