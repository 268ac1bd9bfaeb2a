#include "sheen/module.h"

#include <algorithm>

#include "api/editing/emitter.h"
#include "api/module_state.h"
#include "external/spirv_tools/spirv_tools.h"
#include "ir/check/verify.h"
#include "ir/entry_points.h"
#include "ir/grammar.h"
#include "ir/preamble.h"
#include "ir/strings.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/edit/float_controls.h"
#include "passes/edit/repairs.h"
#include "passes/specialize/blueprint.h"
#include "platform/files.h"
#include "reports/moves.h"
#include "support/located_error.h"

namespace sheen {
namespace {

bool is_built_in_pass(std::string_view name) {
  return std::ranges::count(list_passes(), name, &PassSummary::name) != 0;
}

bool run_callers_pass(Module& module, std::string_view name, const Module::Pass& pass) try {
  bool progress = false;
  for (const ir::Node function : module.functions()) progress |= function && pass(module, function);
  return progress;
} catch (const std::exception& error) {
  fail("the pass '{}' threw an exception: {}", name, error.what());
} catch (...) {
  fail("the pass '{}' threw an exception", name);
}

// New code does not know what the module as a whole says about floats.
void apply_float_rules(Shader& shader, bool exact) {
  resolve_float_controls(shader);
  if (exact) require_exact_floats(shader);
}

}  // namespace

bool ir::State::open(Options options) {
  // The caller chooses these later, or has no way to see their effect.
  options.level = Level::Speed;
  options.passes = options.print_after = {};
  options.verify = options.time_passes = false;
  pipeline = {.lowering = options.lowering, .check_passes = options.check_passes};
  if (const std::optional<Diagnostic> error = check_options(options)) {
    result.diagnostics.push_back(*error);
    failed = true;
    return false;
  }
  session.emplace(path, std::move(options), result, SessionExtras{.output_in_messages = "the output"});
  return true;
}

void ir::State::read(std::string_view bytes, Options options) {
  if (!open(std::move(options))) return;
  shader = session->read(bytes);
  input.emplace(*session, result);
  first_new_id = shader.id_bound();
  if (session->options().exact_float) require_exact_floats(shader);
}

void ir::State::create(Options options) {
  if (!open(std::move(options))) return;
  shader.version = find_target_env(session->options().target_env).spirv_version();
  constexpr auto addressing = static_cast<uint32_t>(spv::AddressingModel::Logical);
  constexpr auto memory = static_cast<uint32_t>(spv::MemoryModel::GLSL450);
  shader.preamble.push_back(shader.create(sheen::Op::MemoryModel, {}, {}, {addressing, memory}));
  add_capability(shader, spv::Capability::Shader);
  is_as_read = false;
  needs_validator = true;
}

bool ir::State::optimise(Level level) {
  check_edits();
  if (!is_as_read) {
    const auto saved = std::make_shared<Shader>(copy_of(shader));
    session->set_original([saved] { return copy_of(*saved); });
  }
  bool progress = false;
  uint32_t old_ids = 0;
  PipelineOptions options = pipeline;
  options.level = level;
  const auto run_level = [&](Shader& changed, const PipelineOptions&) {
    old_ids = changed.id_bound();
    return progress = run_pipeline(changed, options);
  };
  if (!session->optimise(shader, run_level)) {
    shader = copy_of(shader, old_ids);  // so that no Node that the caller holds names something else
    apply_float_rules(shader, session->options().exact_float);
  }
  references = {};
  is_as_read &= !progress;
  return progress;
}

void ir::State::fail_at(Id place, std::string message) const {
  const SourcePlace source = source_place(shader, shader[place].location());
  throw LocatedError(
      {.file = std::string(source.file), .line = source.line, .column = source.column, .message = std::move(message)});
}

void ir::State::check_edits(std::string_view culprit) {
  if (!std::exchange(edited, false)) return;
  is_as_read = false;
  resolve_all_operands(shader);
  if (std::exchange(may_have_orphans, false)) remove_orphans(shader);
  try {
    verify(shader);
  } catch (const VerifyError& error) {
    fail_at(error.at(), formatted("{}: {}", culprit, error.what()));
  }
  complete_interfaces(shader);
  complete_fragment_shaders(*this);
  apply_float_rules(shader, session->options().exact_float);
}

Module::Module(std::unique_ptr<ir::State> state) : state_(std::move(state)) {}
Module::Module(Module&& other) noexcept = default;
Module& Module::operator=(Module&& other) noexcept = default;
Module::~Module() = default;

Module Module::read(std::string_view path, std::string_view input, const Options& options) {
  auto state = std::make_unique<ir::State>();
  state->path = path;
  state->attempt([&] { state->read(input, options); });
  return Module(std::move(state));
}

Module Module::read_file(const std::string& path, const Options& options) {
  auto state = std::make_unique<ir::State>();
  state->path = name_in_messages(path);
  state->attempt([&] { state->read(sheen::read_file(path), options); });
  return Module(std::move(state));
}

Module Module::create(std::string_view name, const Options& options) {
  auto state = std::make_unique<ir::State>();
  state->path = name;
  state->attempt([&] { state->create(options); });
  return Module(std::move(state));
}

ir::State& Module::state() const {
  if (!state_) {
    state_ = std::make_unique<ir::State>();
    state_->attempt([] { sheen::fail("the module was moved from"); });
  }
  return *state_;
}

bool Module::ok() const { return !state().failed; }
const std::vector<Diagnostic>& Module::diagnostics() const { return state().result.diagnostics; }

void Module::fail(ir::Node place, std::string_view message) {
  state().attempt([&] { state().fail_at(state().id(place), std::string(message)); });
}

void Module::add_pass(std::string name, Pass pass) {
  state().attempt([&] {
    if (!pass) sheen::fail("the pass '{}' has no function", name);
    if (is_built_in_pass(name) || state().passes.contains(name))
      sheen::fail("there is a pass named '{}' already", name);
    state().passes.emplace(std::move(name), std::move(pass));
  });
}

void Module::require(std::string_view feature) {
  state().attempt([&] {
    state().is_as_read = false;
    if (feature.starts_with("SPV_")) {
      add_extension(state().shader, feature);
      return;
    }
    const std::optional<uint32_t> capability = ir::enumerant_named(OperandKind::Capability, feature);
    if (!capability) sheen::fail("there is no capability or extension named '{}'", feature);
    add_capability(state().shader, static_cast<spv::Capability>(*capability));
  });
}

void Module::require(ir::Capability capability) { require(ir::name_of_enumerant(OperandKind::Capability, capability)); }

void Module::set_spec_defaults(std::span<const SpecValue> values) {
  state().attempt([&] {
    state().is_as_read = false;
    Shader& shader = state().shader;
    sheen::set_spec_defaults(shader, parse_spec_values(state().path, shader, find_settable_constants(shader), values,
                                                       state().result.diagnostics));
  });
}

bool Module::optimise(Level level) {
  bool progress = false;
  state().attempt([&] { progress = state().optimise(level); });
  return progress;
}

bool Module::run(const std::vector<std::string>& passes) {
  bool progress = false;
  for (const std::string& name : passes) {
    state().attempt([&] {
      state().check_edits();
      if (const auto own = state().passes.find(name); own != state().passes.end()) {
        progress |= run_callers_pass(*this, name, own->second);
        if (ok()) state().check_edits(formatted("the pass '{}' left the IR invalid", name));
        return;
      }
      if (level_named(name) != Level::Off) {
        progress |= state().optimise(level_named(name));
        return;
      }
      PipelineOptions options = state().pipeline;
      options.passes = {name};
      options.moves = &state().moves;
      state().is_as_read = false;
      progress |= run_pipeline(state().shader, options);
      state().references = {};
    });
  }
  return progress;
}

std::string Module::take_moves() { return ok() ? describe_moves(std::exchange(state().moves, {})) : ""; }

std::string Module::write(Format format) {
  std::string output;
  state().attempt([&] {
    state().check_edits();
    resolve_all_operands(state().shader);
    const bool validates = state().needs_validator && !state().trusts_edits && format != Format::Sir;
    state().references = {};
    std::string written = state().session->write(state().shader, validates ? Format::Spirv : format);
    if (validates) state().validate_edits(written);
    output = validates && format == Format::SpirvAssembly ? disassemble_spirv(written) : std::move(written);
  });
  return output;
}

void Module::trust_edits() { state().trusts_edits = true; }

std::vector<Module::Entry> Module::entry_points() {
  std::vector<Entry> entries;
  state().attempt([&] {
    if (state().edited) complete_interfaces(state().shader);
    for (const Id id : state().shader.entry_points) {
      const Inst& inst = state().shader[id];
      const auto [x, y, z] = workgroup_size(state().shader, inst.operand(0));
      entries.push_back({std::string(entry_point_name(inst)),
                         state().node(id).enumerant(0),
                         state().node(inst.operand(0)),
                         {state().node(x), state().node(y), state().node(z)}});
      entries.back().model = static_cast<ir::ExecutionModel>(model_of(state().shader, id));
      for (const Id mode : state().shader.execution_modes) {
        if (state().shader[mode].operand(0) == inst.operand(0)) entries.back().modes.push_back(state().node(mode));
      }
      for (const Id variable : inst.operands().subspan(1)) {
        if (!state().shader[variable].removed()) entries.back().variables.push_back(state().node(variable));
      }
    }
  });
  return entries;
}

std::vector<ir::Node> Module::functions() const {
  return ok() ? state().nodes(state().shader.functions) : std::vector<ir::Node>();
}

std::vector<ir::Node> Module::globals() const {
  std::vector<ir::Node> found;
  for (const Id id : state().shader.globals) {
    const Inst& inst = state().shader[id];
    if (ok() && (inst.has(Trait::Type | Trait::Constant) || inst.op == Op::Variable)) found.push_back(state().node(id));
  }
  return found;
}

}  // namespace sheen
