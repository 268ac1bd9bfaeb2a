#include "compat/glslang_api/program.h"

#include <algorithm>
#include <deque>

#include "support/error.h"
#include "support/source_text.h"

namespace sheen::glslang_calls {

bool Program::link(std::vector<std::shared_ptr<Unit>> units, unsigned messages) {
  if (!units_.empty()) fail("the program is linked already");
  units_ = std::move(units);
  messages_ = messages;
  for (const std::shared_ptr<Unit>& unit : units_) {
    if (!unit->is_parsed())
      fail("Linking {} stage: the shader was not parsed, or has errors", stage_info(unit->stage()).name);
    unit->program = weak_from_this();
  }
  if (needs_glslang()) {
    linked_variant_.emplace();
    GlslangAnswer answer = link_with_glslang({});
    linked_modules_ = std::move(answer.modules);
    if (answer.failure == GlslangAnswer::Failure::Compiling) {
      for (const GlslangAnswer::Unit& unit : answer.units) log += unit.log;
    }
    log += answer.link_log;
    return is_linked_ = answer.failure == GlslangAnswer::Failure::None;
  }
  for (const std::shared_ptr<Unit>& unit : units_) log += unit->link_log();
  return is_linked_ = log.empty();
}

bool Program::map_io() {
  for (const std::shared_ptr<Unit>& unit : units_) unit->was_mapped = is_linked_;
  return is_linked_;
}

bool Program::needs_glslang() {
  if (std::ranges::any_of(units_, &Unit::needs_no_module) || (!units_.empty() && (messages_ & EShMsgKeepUncalled) != 0))
    return true;
  if (units_.size() < 2) return false;
  if (std::ranges::adjacent_find(units_, {}, &Unit::stage) != units_.end()) return true;
  if ((messages_ & (EShMsgLinkTimeOptimization | EShMsgValidateCrossStageIO)) != 0) return true;
  // The stages share one block of loose uniforms.
  const auto is_relaxed = [](const auto& unit) {
    return unit->settings().request.extras.glslang.switches.relaxed_vulkan_rules;
  };
  if (std::ranges::any_of(units_, is_relaxed)) return true;
  return std::ranges::all_of(units_, &std::string::empty, &Unit::link_log) && !stages_plainly_agree(modules());
}

GlslangAnswer Program::link_with_glslang(const Variant& variant) {
  std::deque<Unit::ForGlslang> sources;
  std::vector<GlslangUnit> units;
  for (const std::shared_ptr<Unit>& unit : units_) {
    Unit::ForGlslang& source = sources.emplace_back(*unit, variant);
    source.request.extras.glslang.switches.keep_uncalled = (messages_ & EShMsgKeepUncalled) != 0;
    units.push_back({source.settings, unit->stage()});
  }
  return run_glslang(units, {.goal = units_[0]->needs_no_module() ? GlslangJob::Goal::Link : GlslangJob::Goal::Generate,
                             .optimises_across_stages = (messages_ & EShMsgLinkTimeOptimization) != 0,
                             .validates_stage_io = (messages_ & EShMsgValidateCrossStageIO) != 0,
                             .log = {.columns = (messages_ & EShMsgDisplayErrorColumn) != 0,
                                     .no_warnings = (messages_ & EShMsgSuppressWarnings) != 0}});
}

std::string Program::module(Unit& unit, Variant variant) {
  const auto shifts = [](const auto& each) { return !each->settings().request.extras.binding_bases.empty(); };
  variant.is_mapped = unit.was_mapped || std::ranges::none_of(units_, shifts);
  if (!linked_variant_) return unit.module(variant);
  if (!is_linked_) fail("the program failed to link");
  if (linked_variant_ != variant || linked_modules_.empty()) {
    GlslangAnswer answer = link_with_glslang(variant);
    if (answer.failure != GlslangAnswer::Failure::None) fail("glslang failed: {}", trimmed(answer.link_log));
    linked_modules_ = std::move(answer.modules);
    linked_variant_ = variant;
  }
  return linked_modules_[unit.stage()];
}

std::vector<StageModule> Program::modules() {
  std::vector<StageModule> all;
  for (const std::shared_ptr<Unit>& unit : units_) {
    if (all.empty() || all.back().stage != unit->stage()) all.push_back({unit->stage(), module(*unit, {})});
  }
  return all;
}

bool Program::reflect(unsigned options) {
  if (!is_linked_ || is_reflected_) return false;
  if (std::ranges::any_of(units_, &Unit::needs_no_module)) fail("Sheen reflects only shaders for SPIR-V");
  reflection_ = reflect_stages(modules(), options);
  return is_reflected_ = true;
}

}  // namespace sheen::glslang_calls
