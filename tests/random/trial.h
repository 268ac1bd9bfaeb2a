// Runs one module before and after the optimiser, and compares what it wrote.
#pragma once

#include <functional>
#include <optional>

#include "execute/device/device.h"
#include "passes/manager/pipeline.h"

namespace sheen::test {

struct Recipe {
  PipelineOptions pipeline;
  bool specialize = false;  // after the pipeline, to the value that the module is run with
  bool write = true;        // run the written module, read back, and not the IR
  bool validate = false;    // the written module, with Khronos' validator
  bool vulkan = false;      // run the written module there, and not on the cpu device
  bool untouched = false;   // with `vulkan`, run the input itself. The cpu device cannot, so this is the reader's check

  std::string describe() const;
};

// The buffers of a seed: what program.h promises.
struct Buffers {
  explicit Buffers(uint64_t seed);
  run::Dispatch bind();

  run::Memory input;
  run::Memory output;
};

class Trial {
 public:
  // Runs the module as it is. Throws a CompileError if the validator refuses it.
  Trial(std::string_view module, uint64_t seed, uint32_t subgroup_size, bool validate);

  // If so, the reader or the cpu device refused the module as it is, and every check fails with that.
  bool fails_as_it_is() const { return first_fault_.has_value(); }
  // What went wrong, if anything. `vulkan` may be null if the recipe does not ask for it.
  std::optional<std::string> check(const Recipe& recipe, run::Device* vulkan) const;
  // The same for another module that should do what this one does. It is validated, and not optimised.
  std::optional<std::string> check_rival(const std::function<std::string()>& make_module) const;

 private:
  std::optional<std::string> compare(const std::function<run::Memory()>& run) const;
  run::Memory run_after(const Recipe& recipe, run::Device* vulkan) const;
  run::Memory run_on_vulkan(const std::vector<uint32_t>& words, run::Device& vulkan) const;
  run::Memory run_on_cpu(Shader& shader) const;

  std::vector<uint32_t> words_;
  Buffers buffers_;
  uint32_t subgroup_size_;
  run::Memory expected_;
  std::optional<std::string> first_fault_;
};

}  // namespace sheen::test
