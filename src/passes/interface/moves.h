// What a pass has moved, so that the host can follow (docs/reference/formats.md).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sheen {

// Where the host, or the next stage, meets something of a shader. Only the numbers that apply are set.
struct InterfaceSite {
  std::string_view
      kind;  // a kind of descriptor, "push_constants", "input", "output" or "entry_point"; empty for nowhere
  std::string name;
  std::string_view stage;
  std::optional<uint32_t> set;
  std::optional<uint32_t> binding;
  std::optional<uint32_t> element;  // of an array of descriptors
  std::optional<uint32_t> location;
  std::optional<uint32_t> count;  // of descriptors or locations
  std::optional<uint32_t> offset;
  std::optional<uint32_t> size;
  std::optional<uint32_t> array_stride;
  std::optional<uint32_t> matrix_stride;
  std::vector<uint64_t> initial_value;  // the bits of each scalar, of an OpenGL uniform
};

struct InterfaceMove {
  InterfaceSite from;
  InterfaceSite to;
};

// The moves of one pass happen at once: each starts from where things were before the pass.
struct PassMoves {
  std::string_view pass;
  std::vector<InterfaceMove> moves;
};

}  // namespace sheen
