#include <algorithm>

#include "compat/common/named.h"
#include "compat/glslang/words.h"

namespace sheen::glslang_cli {
namespace {

using Kind = BindingBase::Kind;
using Backing = GlslangExtras::Backing;

constexpr auto shifts = std::to_array<Named<Kind>>({
    {"--shift-sampler-binding", Kind::Sampler},
    {"--ssb", Kind::Sampler},
    {"--shift-texture-binding", Kind::Texture},
    {"--stb", Kind::Texture},
    {"--shift-image-binding", Kind::Image},
    {"--sib", Kind::Image},
    {"--shift-ubo-binding", Kind::UniformBuffer},
    {"--sub", Kind::UniformBuffer},
    {"--shift-cbuffer-binding", Kind::UniformBuffer},
    {"--scb", Kind::UniformBuffer},
    {"--shift-ssbo-binding", Kind::StorageBuffer},
    {"--sbb", Kind::StorageBuffer},
    {"--shift-uav-binding", Kind::UnorderedAccess},
    {"--suavb", Kind::UnorderedAccess},
    {"--shift-combined-sampler-binding", Kind::CombinedSampler},
    {"--scsb", Kind::CombinedSampler},
    {"--shift-as-binding", Kind::AccelerationStructure},
    {"--sab", Kind::AccelerationStructure},
});
constexpr auto backings = std::to_array<Named<Backing>>(
    {{"uniform", Backing::Uniform}, {"buffer", Backing::Buffer}, {"push_constant", Backing::PushConstant}});

std::string take_optional_stage(Words& words) { return stage_by_extension(words.peek()) ? words.take("stage") : ""; }

// Of two shifts for one set, glslang takes the first.
void add_shift_for_set(std::vector<BindingBase>& bases, BindingBase shift) {
  const auto covers = [&](const BindingBase& earlier) {
    return earlier.kind == shift.kind && earlier.set == shift.set &&
           (earlier.stage.empty() || earlier.stage == shift.stage);
  };
  if (std::ranges::none_of(bases, covers)) bases.insert(bases.begin(), std::move(shift));
}

// One number for every set, or pairs of a number and its set.
void take_shift(Words& words, Kind kind, GlslExtras& extras) {
  const std::string stage = take_optional_stage(words);
  if (!words.is_number(0) || !words.is_number(1)) {
    extras.binding_bases.push_back({kind, stage, words.take_number("num")});
    return;
  }
  while (words.is_number(0) && words.is_number(1))
    add_shift_for_set(extras.binding_bases, {kind, stage, words.take_number("num"), words.take_number("set")});
}

// One set for every resource, or triples of a name, a set and a binding.
void take_resource_bindings(Words& words, GlslangExtras& extras) {
  auto& [stage, taken] = extras.resource_bindings.emplace_back();
  stage = take_optional_stage(words);
  while (!words.peek().starts_with('-') && words.is_number(1) && words.is_number(2)) {
    taken.push_back(words.take("name"));
    taken.push_back(std::to_string(words.take_number("set")));
    taken.push_back(std::to_string(words.take_number("binding")));
  }
  if (taken.empty()) taken.push_back(std::to_string(words.take_number("set")));
}

void take_block_backing(Words& words, GlslangExtras& extras) {
  std::string name = words.take("name");
  const std::optional<Backing> backing = look_up(backings, words.take("backing"));
  if (!backing) throw UsageError(words.flag() + " takes uniform, buffer or push_constant");
  extras.block_backings.emplace_back(std::move(name), *backing);
}

void take_uniform_location(const Words& words, GlslangExtras& extras) {
  const std::string_view given = std::string_view(words.flag()).substr(2);
  const size_t colon = given.find(':');
  if (colon == std::string_view::npos) throw UsageError("-u<name>:<location> must be one word, with its colon");
  extras.uniform_locations.emplace_back(given.substr(0, colon), words.number_in(given.substr(colon + 1), "location"));
}

}  // namespace

bool take_binding_flag(Words& words, GlslExtras& extras) {
  std::string_view flag = words.flag();
  if (flag.ends_with("-bindings")) flag.remove_suffix(1);
  GlslangExtras& of_glslang = extras.glslang;
  if (const std::optional<Kind> kind = look_up(shifts, flag)) {
    take_shift(words, *kind, extras);
  } else if (flag == "--resource-set-binding" || flag == "--rsb") {
    take_resource_bindings(words, of_glslang);
  } else if (flag == "--set-default-uniform-block" || flag == "--sdub") {
    of_glslang.uniform_block = {words.take("name"), words.take_number("set"), words.take_number("binding")};
  } else if (flag == "--set-atomic-counter-block" || flag == "--sacb") {
    of_glslang.counter_block = {words.take("name"), words.take_number("set")};
  } else if (flag == "--set-block-backing" || flag == "--set-block-storage" || flag == "--sbs") {
    take_block_backing(words, of_glslang);
  } else if (flag == "--uniform-base") {
    of_glslang.first_uniform_location = words.take_number("base");
  } else if (flag.starts_with("-u")) {
    take_uniform_location(words, of_glslang);
  } else {
    return false;
  }
  return true;
}

}  // namespace sheen::glslang_cli
