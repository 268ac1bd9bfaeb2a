// The shrinker of random programs, which otherwise runs only once a pass is broken.

#include <gtest/gtest.h>

#include "external/spirv_tools/spirv_tools.h"
#include "random/flow_generator.h"
#include "random/trial.h"

namespace sheen::test {
namespace {

size_t count_of(const std::string& text, std::string_view word) {
  size_t count = 0;
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

TEST(Shrink, LeavesWhatTheFailureNeedsAndKeepsBehaviourDefined) {
  uint64_t seed = 0;
  while (count_of(flow_to_assembly(render(generate_flow(seed, true))), "OpSwitch") < 3) ++seed;
  Node program = generate_flow(seed, true);
  shrink(program, [&] {
    const std::string source = flow_to_assembly(render(program));
    std::string module;
    try {
      module = assemble_spirv(source, "");
      validate_spirv(module, find_target_env("vulkan1.1"), {}, "the candidate");
    } catch (const CompileError&) {
      return false;
    }
    EXPECT_FALSE(Trial(module, seed, 4, false).fails_as_it_is()) << source;
    return count_of(source, "OpSwitch") > 0;
  });
  const std::string source = flow_to_assembly(render(program));
  EXPECT_EQ(count_of(source, "Merge "), 1U) << source;
  EXPECT_EQ(count_of(source, "OpSwitch"), 1U) << source;
}

}  // namespace
}  // namespace sheen::test
