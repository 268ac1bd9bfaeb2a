#include <memory>
#include <utility>

#include "api/c/calls.h"
#include "sheen/module.h"
#include "sheen/reflect.h"

struct SheenModule {
  sheen::Module module;
  sheen::Format format;
  size_t reported = 0;  // of its diagnostics
};

namespace sheen::c_api {
namespace {

SheenModule& kept(SheenModule* module) {
  if (!module) fail("`module` is NULL");
  return *module;
}

// With the messages since the last call. An error sticks, so it is given every time.
Result outcome_of(SheenModule& handle, std::string output = {}) {
  const std::vector<Diagnostic>& all = handle.module.diagnostics();
  const size_t first = std::exchange(handle.reported, all.size() - (handle.module.ok() ? 0 : 1));
  return {.ok = handle.module.ok(),
          .output = std::move(output),
          .diagnostics = {all.begin() + static_cast<std::ptrdiff_t>(first), all.end()}};
}

// A module has no use for these, and a caller who gives one expects something of it.
void refuse_flags_for_passes(std::span<const std::string> flags) {
  for (const std::string& flag : flags) {
    if (flag.starts_with("-O") || flag.starts_with("--passes"))
      fail("sheen_module_read runs no passes; give {} to sheen_module_run as steps", flag);
    if (flag == "--verify" || flag == "--keep-unknown") fail("sheen_module_read does not take {}", flag);
  }
}

}  // namespace
}  // namespace sheen::c_api

using namespace sheen::c_api;

SheenResult* sheen_module_read(const SheenInput* input, const SheenOptions* options, SheenModule** module) {
  std::unique_ptr<SheenModule> made;
  SheenResult* result = answer([&] {
    if (!module) sheen::fail("`module` is NULL");
    refuse_flags_for_passes(flags_of(options));
    const auto [path, bytes] = input_of(input);
    const sheen::Options reading = options_of(options);
    made = std::make_unique<SheenModule>(SheenModule{sheen::Module::read(path, bytes, reading), reading.format});
    return outcome_of(*made);
  });
  if (module) *module = sheen_result_ok(result) ? made.release() : nullptr;
  return result;
}

SheenResult* sheen_module_run(SheenModule* module, const char* const* steps, size_t count, int* changed) {
  bool progress = false;
  SheenResult* result = answer([&]() -> sheen::Result {
    SheenModule& handle = kept(module);
    std::vector<std::string> calls;
    for (const char* step : items(steps, count, "steps")) calls.push_back(text(step, "a step"));
    if (const std::optional<sheen::Diagnostic> error = sheen::check_options({.passes = calls}))
      return {.diagnostics = {*error}};
    progress = handle.module.run(calls);
    sheen::Result outcome = outcome_of(handle);
    outcome.moves = handle.module.take_moves();
    return outcome;
  });
  if (changed) *changed = progress;
  return result;
}

SheenResult* sheen_module_write(SheenModule* module) {
  return answer([&] {
    SheenModule& handle = kept(module);
    return outcome_of(handle, handle.module.write(handle.format));
  });
}

SheenResult* sheen_module_reflect(SheenModule* module) {
  return answer([&] {
    SheenModule& handle = kept(module);
    const sheen::Result written = outcome_of(handle, handle.module.write());
    return written.ok ? sheen::reflect(unnamed, written.output, {.level = sheen::Level::Off}) : written;
  });
}

void sheen_module_free(SheenModule* module) { delete module; }
