// The details of a step that uses an image, and the actions of such steps.
#pragma once

#include "execute/interpreter/subgroup.h"

namespace sheen::run::cpu {

// An operand that holds numbers. It has no rows if it is absent.
struct Numbers {
  Row row = 0;
  uint32_t rows = 0;
  uint32_t width = 0;
  bool is_float = false;

  explicit operator bool() const { return rows != 0; }
};

struct ImageAccess {
  Row image = 0;  // and the sampler in the next row
  uint32_t axes = 2;
  bool is_buffer = false;
  bool is_cube = false;
  bool is_rectangle = false;
  bool is_subpass = false;
  bool arrayed = false;
  bool projective = false;

  Numbers texel;  // the result, or what is written
  Numbers coordinate;
  Numbers reference;
  Numbers component;
  Numbers bias;
  Numbers lod;
  Numbers along_x;
  Numbers along_y;
  Numbers offset;  // four of them, for some gathers
  Numbers sample;
  Numbers least_lod;
};

void sample_image(Subgroup& group, const Step& step);
void gather_image(Subgroup& group, const Step& step);
void query_lod(Subgroup& group, const Step& step);
void query_image(Subgroup& group, const Step& step);
void read_image(Subgroup& group, const Step& step);
void write_image(Subgroup& group, const Step& step);
void point_at_texel(Subgroup& group, const Step& step);

}  // namespace sheen::run::cpu
