// Where two stages meet, and the work that is done there.
#pragma once

#include "passes/link/varyings.h"

namespace sheen::linking {

struct Mismatch {
  const Leaf* input;
  const Leaf* output;  // the one that was probably meant, if there is one
  std::string message;
};

struct Boundary {
  struct Match {
    const Leaf& output;
    const Leaf& input;  // it may have fewer lanes
  };

  // Throws a StageError unless the stages match, and UnknownPlaces if that cannot be told.
  Boundary(Stage& producer, Stage& consumer);
  // This one goes on after a mismatch, and may report it once for each component.
  Boundary(Stage& producer, Stage& consumer, const std::function<void(const Mismatch&)>& report);

  bool is_needed(const Varying& input) const { return input.is_kept || inputs.is_read(input); }

  Varyings outputs;
  Varyings inputs;
  std::vector<Match> matches;  // for the inputs that are needed
};

// Removes what is unread, constant or a duplicate. Returns whether anything changed, which spoils the boundary.
bool trim_varyings(Boundary& boundary, const Settings& settings);

void pack_locations(const Boundary& boundary);

// Removes a task shader's stores to the members of its payload that nothing reads. Throws a StageError if the payloads
// differ.
bool trim_payload(Stage& task, Stage& mesh);

// How many of the 32-bit components of locations a leaf takes.
inline uint32_t components_of(const Shader& shader, const Leaf& leaf) {
  return leaf.lanes * (bit_width(shader, leaf.type) == 64 ? 2 : 1);
}

}  // namespace sheen::linking
