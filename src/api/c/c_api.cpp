#include <memory>

#include "api/c/calls.h"
#include "api/lint/lint_flags.h"
#include "sheen/link.h"
#include "sheen/merge.h"
#include "sheen/ray_tracing.h"
#include "sheen/reflect.h"
#include "sheen/specialize.h"

struct SheenPrepared {
  sheen::PreparedModule module;
};

namespace sheen::c_api {
namespace {

template <class Value>
Result specialize_prepared(const SheenPrepared* prepared, const std::vector<Value>& values, int unset) {
  if (!prepared) fail("`prepared` is NULL");
  if (unset != SHEEN_STAY_SYMBOLIC && unset != SHEEN_TAKE_DEFAULTS) fail("`unset` cannot be {}", unset);
  return prepared->module.specialize(values, unset == SHEEN_TAKE_DEFAULTS ? Unset::TakeDefaults : Unset::StaySymbolic);
}

template <class Shader>
std::vector<Shader> inputs_as(std::span<const SheenInput> inputs) {
  std::vector<Shader> shaders;
  for (const SheenInput& input : inputs) {
    const auto [path, bytes] = input_of(&input);
    shaders.push_back({path, bytes});
  }
  return shaders;
}

template <class Outcome>
SheenResult with_outputs(const Outcome& outcome, std::vector<std::string> outputs) {
  Result result{.ok = outcome.ok, .diagnostics = outcome.diagnostics, .trace = outcome.trace};
  if (!outcome.ok) return SheenResult(std::move(result));
  result.output = std::move(outputs.front());
  outputs.erase(outputs.begin());
  return SheenResult(std::move(result), std::move(outputs));
}

}  // namespace
}  // namespace sheen::c_api

using namespace sheen::c_api;

const char* sheen_version() { return sheen::version().data(); }

SheenResult* sheen_compile(const char* path, const void* input, size_t size, const char* const* flags,
                           size_t flag_count) {
  const SheenInput shader{path, input, size};
  const SheenOptions options{flags, flag_count};
  return sheen_compile_with(&shader, &options);
}

SheenResult* sheen_compile_with(const SheenInput* input, const SheenOptions* options) {
  return answer([&] {
    const auto [path, bytes] = input_of(input);
    return sheen::compile(path, bytes, options_of(options));
  });
}

SheenResult* sheen_reflect(const SheenInput* input, const SheenOptions* options) {
  return answer([&] {
    const auto [path, bytes] = input_of(input);
    return sheen::reflect(path, bytes, options_of(options));
  });
}

SheenResult* sheen_link(const SheenInput* stages, size_t count, const SheenOptions* options) {
  return answer([&] {
    std::vector<std::string> flags = flags_of(options);
    const sheen::LinkOptions linking{.pack = std::erase(flags, "--pack") != 0};
    const auto inputs = inputs_as<sheen::LinkInput>(items(stages, count, "stages"));
    sheen::LinkResult linked = sheen::link_stages(inputs, options_of(options, flags), linking);
    return with_outputs(linked, std::move(linked.outputs));
  });
}

SheenResult* sheen_merge(const SheenInput* modules, const char* const* entry_points, size_t count,
                         const SheenOptions* options) {
  return answer([&] {
    std::vector<std::string> flags = flags_of(options);
    const sheen::MergeOptions merging{.library = std::erase(flags, "--library") != 0};
    auto inputs = inputs_as<sheen::MergeInput>(items(modules, count, "modules"));
    for (size_t index = 0; entry_points && index < count; ++index) {
      if (entry_points[index]) inputs[index].entry_point = entry_points[index];
    }
    return sheen::merge(inputs, options_of(options, flags), merging);
  });
}

SheenResult* sheen_lint(const SheenInput* shaders, size_t count, const SheenOptions* options) {
  return answer([&] {
    std::vector<std::string> flags = flags_of(options);
    const sheen::LintFlags linting = sheen::take_lint_words(flags);
    const sheen::LintFormat format = linting.format(sheen::LintFormat::Json);
    const auto inputs = inputs_as<sheen::LinkInput>(items(shaders, count, "shaders"));
    const sheen::LintResult found = sheen::lint_stages(inputs, options_of(options, flags), linting.options());
    return SheenResult({.ok = found.ok,
                        .output = sheen::lint_report(found, format),
                        .diagnostics = found.diagnostics,
                        .includes = found.includes},
                       {}, found.findings);
  });
}

SheenResult* sheen_fuse(const char* description, size_t size, const SheenInput* shaders, size_t count,
                        const SheenOptions* options) {
  return answer([&] {
    const std::string_view json(items(description, size, "description").data(), size);
    const auto files = inputs_as<sheen::PipelineFile>(items(shaders, count, "shaders"));
    sheen::FusedPipeline fused = sheen::fuse_in_memory(json, files, options_of(options));
    fused.trace += fused.report;
    return with_outputs(fused, {fused.output, fused.manifest});
  });
}

SheenResult* sheen_prepare(const char* path, const void* input, size_t size, const char* const* flags,
                           size_t flag_count, SheenPrepared** prepared) {
  const SheenInput shader{path, input, size};
  const SheenOptions options{flags, flag_count};
  return sheen_prepare_with(&shader, &options, prepared);
}

SheenResult* sheen_prepare_with(const SheenInput* input, const SheenOptions* options, SheenPrepared** prepared) {
  std::unique_ptr<SheenPrepared> made;
  SheenResult* result = answer([&]() -> sheen::Result {
    if (!prepared) sheen::fail("`prepared` is NULL");
    const auto [path, bytes] = input_of(input);
    made =
        std::make_unique<SheenPrepared>(SheenPrepared{sheen::PreparedModule::read(path, bytes, options_of(options))});
    return {.ok = made->module.ok(), .diagnostics = made->module.diagnostics()};
  });
  if (prepared) *prepared = sheen_result_ok(result) ? made.release() : nullptr;
  return result;
}

SheenResult* sheen_specialize(const SheenPrepared* prepared, const SheenSpecValue* values, size_t count, int unset) {
  return answer([&] {
    std::vector<sheen::SpecValue> copies;
    for (const SheenSpecValue& value : items(values, count, "values"))
      copies.push_back({text(value.constant, "a constant"), text(value.value, "a value")});
    return specialize_prepared(prepared, copies, unset);
  });
}

SheenResult* sheen_specialize_bits(const SheenPrepared* prepared, const SheenSpecBits* values, size_t count,
                                   int unset) {
  return answer([&] {
    std::vector<sheen::SpecBits> copies;
    for (const SheenSpecBits& value : items(values, count, "values")) copies.push_back({value.id, value.bits});
    return specialize_prepared(prepared, copies, unset);
  });
}

void sheen_prepared_free(SheenPrepared* prepared) { delete prepared; }
