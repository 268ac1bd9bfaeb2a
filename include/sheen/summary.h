// What the code of each entry point uses, for a driver that has to set up a pipeline (docs/reference/lowering.md).
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sheen/batch.h"

namespace sheen {

// Where Sheen cannot tell, as with an index that is not constant, it lists more and never less.
struct EntrySummary {
  struct Places {
    std::set<uint32_t> locations;
    std::set<std::string> built_ins;  // such as "FragCoord"
  };
  struct Descriptor {
    uint32_t set = 0;
    uint32_t binding = 0;
    bool is_written = false;
  };

  std::string name;
  std::string stage;  // an execution model, such as "GLCompute"

  Places inputs_read;
  Places outputs_written;
  Places outputs_read;
  std::vector<Descriptor> descriptors;  // by set and binding
  bool uses_push_constants = false;
  // Empty if specialisation decides.
  std::optional<uint32_t> shared_bytes = 0;
  std::optional<uint32_t> scratch_bytes = 0;  // of one invocation's variables that are still in memory

  std::set<uint32_t> int_bits;  // the widths of the values that it computes, loads or stores
  std::set<uint32_t> float_bits;

  bool discards = false;
  bool uses_derivatives = false;  // an implicit level of detail counts
  bool runs_per_sample = false;
  bool uses_subgroups = false;
  bool uses_barriers = false;  // that wait for other invocations
  bool uses_atomics = false;
  bool writes_memory = false;  // a buffer or an image
};

// Result::output has the summaries as JSON, of the shader as Options::level or Options::passes leave it.
// Module::summaries gives the structs.
Result summarise(std::string_view path, std::string_view input, const Options& options = {});

// The same from one file to another, which is replaced as by `compile_file`.
Result summarise_file(const Job& job, const Options& options = {});

}  // namespace sheen
