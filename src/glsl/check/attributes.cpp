#include "glsl/check/attributes.h"

#include <algorithm>
#include <bit>

#include "glsl/check/checker.h"
#include "glsl/check/expressions.h"

namespace sheen::glsl {
namespace {

constexpr uint32_t no_control[] = {0};

struct LoopAttribute {
  std::string_view name;
  spv::LoopControlShift bit;
  int least_argument = -1;  // -1 if it takes none
};

// In the order of their bits, which is that of their parameters.
constexpr LoopAttribute loop_attributes[] = {
    {"unroll", spv::LoopControlShift::Unroll},
    {"dont_unroll", spv::LoopControlShift::DontUnroll},
    {"loop", spv::LoopControlShift::DontUnroll},
    {"dependency_infinite", spv::LoopControlShift::DependencyInfinite},
    {"dependency_length", spv::LoopControlShift::DependencyLength, 1},
    {"min_iterations", spv::LoopControlShift::MinIterations, 0},
    {"max_iterations", spv::LoopControlShift::MaxIterations, 0},
    {"iteration_multiple", spv::LoopControlShift::IterationMultiple, 1},
    {"peel_count", spv::LoopControlShift::PeelCount, 0},
    {"partial_count", spv::LoopControlShift::PartialCount, 0},
};

void ignore_attribute(Checker& checker, const syntax::Attribute& attribute, std::string_view place) {
  checker.messages.warning(attribute.location, "the attribute '{}' does not apply to {}", checker.names[attribute.name],
                           place);
}

bool allows_flow_attributes(Checker& checker, syntax::Attributes attributes) {
  return !attributes.empty() &&
         checker.dialect.require(attributes[0].location,
                                 {Extension::EXT_control_flow_attributes, Extension::EXT_control_flow_attributes2},
                                 "an attribute");
}

std::optional<uint32_t> check_loop_argument(Checker& checker, const syntax::Attribute& attribute, int least) {
  const std::string_view name = checker.names[attribute.name];
  if (attribute.arguments.size() != (least < 0 ? 0U : 1U)) {
    checker.messages.warning(attribute.location, "the attribute '{}' takes {}", name,
                             least < 0 ? "no argument" : "one integer");
    return {};
  }
  if (least < 0) return 0;
  const std::optional<int64_t> value = check_known_integer(checker, *attribute.arguments[0], "an attribute's argument");
  if (!value) return {};
  if (*value >= least && *value <= UINT32_MAX) return static_cast<uint32_t>(*value);
  checker.messages.error(attribute.location, "the argument of '{}' must be at least {}, and fit in 32 bits", name,
                         least);
  return {};
}

// The bits that this version of SPIR-V has, without those that another one contradicts.
uint32_t writable_loop_control(uint32_t mask, uint32_t spirv_minor) {
  using enum spv::LoopControlMask;
  const auto bits = [](spv::LoopControlMask some) { return static_cast<uint32_t>(some); };
  if ((mask & bits(DontUnroll)) != 0) mask &= ~bits(Unroll | PeelCount | PartialCount);
  if ((mask & bits(DependencyInfinite)) != 0) mask &= ~bits(DependencyLength);
  if (spirv_minor >= 4) return mask;
  return mask &
         bits(spirv_minor == 0 ? Unroll | DontUnroll : Unroll | DontUnroll | DependencyInfinite | DependencyLength);
}

}  // namespace

std::span<const uint32_t> check_selection_attributes(Checker& checker, syntax::Attributes attributes) {
  if (!allows_flow_attributes(checker, attributes)) return no_control;
  auto control = spv::SelectionControlMask::MaskNone;
  for (const syntax::Attribute& attribute : attributes) {
    const std::string_view name = checker.names[attribute.name];
    if (name == "flatten" && attribute.arguments.empty()) {
      control = spv::SelectionControlMask::Flatten;
    } else if ((name == "dont_flatten" || name == "branch") && attribute.arguments.empty()) {
      control = spv::SelectionControlMask::DontFlatten;
    } else {
      ignore_attribute(checker, attribute, "a selection");
    }
  }
  return {checker.make(static_cast<uint32_t>(control)), 1};
}

std::span<const uint32_t> check_loop_attributes(Checker& checker, syntax::Attributes attributes) {
  if (!allows_flow_attributes(checker, attributes)) return no_control;
  uint32_t mask = 0;
  std::array<uint32_t, 32> arguments{};  // by bit
  for (const syntax::Attribute& attribute : attributes) {
    const auto known = std::ranges::find(loop_attributes, checker.names[attribute.name], &LoopAttribute::name);
    if (known == std::end(loop_attributes)) {
      ignore_attribute(checker, attribute, "a loop");
    } else if (const std::optional<uint32_t> argument =
                   check_loop_argument(checker, attribute, known->least_argument)) {
      mask |= 1U << static_cast<uint32_t>(known->bit);
      arguments[static_cast<size_t>(known->bit)] = *argument;
    }
  }
  mask = writable_loop_control(mask, checker.dialect.target.spirv_minor);
  auto* const words = checker.arena.allocate<uint32_t>(1 + std::popcount(mask));
  size_t count = 0;
  words[count++] = mask;
  for (const LoopAttribute& known : loop_attributes) {
    const auto bit = static_cast<size_t>(known.bit);
    if (known.least_argument >= 0 && (mask >> bit & 1) != 0) words[count++] = arguments[bit];
  }
  return {words, count};
}

void check_function_attributes(Checker& checker, syntax::Attributes attributes, Function& function) {
  for (const syntax::Attribute& attribute : attributes) {
    const std::string_view name = checker.names[attribute.name];
    const auto require = [&](Extension extension) {
      return checker.dialect.require(attribute.location, {extension}, formatted("the attribute '{}'", name));
    };
    if (name == "subgroup_uniform_control_flow") {
      if (require(Extension::EXT_subgroup_uniform_control_flow))
        checker.modes.add(spv::ExecutionMode::SubgroupUniformControlFlowKHR);
    } else if (name == "maximally_reconverges") {
      if (require(Extension::EXT_maximal_reconvergence)) checker.modes.add(spv::ExecutionMode::MaximallyReconvergesKHR);
    } else if (name == "inline" || name == "noinline") {
      if (require(Extension::EXT_function_control_attributes))
        function.control = static_cast<uint32_t>(name == "inline" ? spv::FunctionControlMask::Inline
                                                                  : spv::FunctionControlMask::DontInline);
    } else {
      ignore_attribute(checker, attribute, "a function");
    }
  }
}

}  // namespace sheen::glsl
