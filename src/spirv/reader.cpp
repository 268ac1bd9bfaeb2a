#include "spirv/reader.h"

#include <algorithm>

#include "analysis/call_graph.h"
#include "ir/annotations.h"
#include "ir/check/verify.h"
#include "ir/limits.h"
#include "ir/placement.h"
#include "ir/types.h"
#include "passes/debug/debug_edits.h"
#include "passes/edit/float_controls.h"
#include "passes/edit/repairs.h"
#include "spirv/read_annotations.h"
#include "spirv/read_function.h"
#include "spirv/read_globals.h"
#include "support/error.h"

namespace sheen {
namespace {

// Places the ops that the IR does not have: those of the module with what they become, and those of functions nowhere.
Placement section_of(Op op) {
  switch (op) {
    case Op::DecorationGroup:
    case Op::GroupDecorate:
    case Op::GroupMemberDecorate: return Placement::Annotations;
    case Op::TypeForwardPointer:
    case Op::Nop:
    case Op::Line:
    case Op::NoLine: return Placement::Globals;
    case Op::Label:
    case Op::Phi:
    case Op::SelectionMerge:
    case Op::LoopMerge:
    case Op::Branch:
    case Op::BranchConditional: return Placement::Nowhere;
    default: return placement_of(op);
  }
}

bool is_only_for_opencl(const Inst& inst) {
  switch (inst.op) {
    case Op::Capability: return static_cast<spv::Capability>(inst.literal(0)) == spv::Capability::Kernel;
    case Op::EntryPoint: return static_cast<spv::ExecutionModel>(inst.literal(0)) == spv::ExecutionModel::Kernel;
    case Op::MemoryModel: return static_cast<spv::MemoryModel>(inst.literal(1)) == spv::MemoryModel::OpenCL;
    default: return false;
  }
}

// Front ends put callees before their callers or after them, apart from the entry points. Either order rules out a
// cycle.
bool may_recurse(const CodeFindings& findings) {
  SideTable<bool> is_called;
  for (const auto& [caller, callee] : findings.calls) is_called[callee] = true;
  bool calls_back = false;
  bool calls_ahead = false;
  for (const auto& [caller, callee] : findings.calls) {
    calls_back |= is_called.get(caller) && callee <= caller;
    calls_ahead |= is_called.get(caller) && callee >= caller;
  }
  return findings.may_name_functions || (calls_back && calls_ahead);
}

class ModuleReader {
 public:
  ModuleReader(Binary& binary, Shader& shader, const ReadOptions& options)
      : binary_(binary),
        shader_(shader),
        decoder_(binary, shader),
        annotations_(decoder_),
        extended_(decoder_, options),
        globals_(decoder_, extended_) {}

  void read() {
    shader_.version = binary_.version();
    for (uint32_t offset = header_words; offset < binary_.size();) offset = read_module_level(binary_.at(offset));
    globals_.finish();
    extended_.resolve();
    for (const uint32_t offset : deferred_) read_deferred(binary_.at(offset));

    FunctionReader functions(decoder_);
    for (const Body& body : bodies_) functions.read(body.function, body.offset, body.is_import);
    annotations_.attach_all();
    extended_.finish();
    binary_.forget_place();
    check_whole();
    for (const Id root : functions.findings().written_uniforms) check_writable(root);
    if (may_recurse(functions.findings())) settle_recursion();
    if (functions.findings().passes_mismatched_pointers) match_pointer_arguments(shader_);
    resolve_float_controls(shader_, functions.findings().tests_special_floats);
  }

 private:
  struct Body {
    Id function;
    uint32_t offset;
    bool is_import;
  };

  // Returns the offset of the next module-level instruction.
  uint32_t read_module_level(const RawInst& raw) {
    switch (section_of(raw.op)) {
      case Placement::Preamble: read_preamble(raw); break;
      case Placement::EntryPoints:
      case Placement::ExecutionModes:
      case Placement::SourceNotes: deferred_.push_back(raw.offset); break;
      case Placement::Annotations:
        if (has_declarations_) fail("names and decorations must come before all types");
        annotations_.note(raw);
        break;
      case Placement::Globals:
      case Placement::GlobalsOrCode:
        has_declarations_ |= has_trait(raw.op, Trait::Type);
        globals_.read(raw);
        break;
      case Placement::Functions: return declare_function(raw);
      case Placement::Code:
        if (has_trait(raw.op, Trait::Unlisted)) fail<UnknownFeatureError>("it is not supported outside a function");
        [[fallthrough]];
      case Placement::Nowhere: fail("this instruction cannot stand outside a function");
    }
    return raw.end();
  }

  void read_preamble(const RawInst& raw) {
    const Id id = decoder_.create(decoder_.decode(raw));
    if (is_only_for_opencl(shader_[id])) reject_opencl();
    if (shader_.preamble.size() > limits::preamble)
      fail("the module has more than the limit of {} capabilities and extensions", limits::preamble);
    shader_.preamble.push_back(id);
  }

  uint32_t declare_function(const RawInst& raw) {
    const Decoded decoded = decoder_.decode(raw);
    const Id return_type = decoder_.lookup_type(decoded.type);
    const Id signature = decoder_.lookup_type(decoded.ids[0]);
    if (shader_.op(signature) != Op::TypeFunction || shader_[signature].operand(0) != return_type) {
      fail("its function type does not match its result type");
    }
    const Id body = shader_.create(Op::Block);
    const Id function = shader_.create(Op::Function, return_type, {signature, body}, decoded.literals);
    shader_[body].set_owner(function);
    shader_[function].flags = decoder_.define(decoded.result, IdKind::Defined, function).flags - Flag::Pinned;
    shader_[function].set_location(globals_.location());
    globals_.forget_location();
    shader_.functions.push_back(function);
    bodies_.push_back({function, raw.end(), decoder_.entry(decoded.result).imported});

    for (uint32_t offset = raw.end(); offset < binary_.size();) {
      const RawInst inside = binary_.at(offset);
      offset = inside.end();
      if (inside.op == Op::FunctionEnd) return offset;
      if (inside.op == Op::Function) fail("the function before this one has no OpFunctionEnd");
    }
    fail("the file ends inside a function");
  }

  // These come before the declarations that they refer to.
  void read_deferred(const RawInst& raw) {
    const Id id = decoder_.create(decoder_.decode(raw));
    check_instruction(shader_, id);
    const Inst& inst = shader_[id];
    switch (placement_of(raw.op)) {
      case Placement::EntryPoints:
        if (is_only_for_opencl(inst)) reject_opencl();
        shader_.entry_points.push_back(id);
        is_entry_point_[inst.operand(0)] = true;
        break;
      case Placement::ExecutionModes:
        if (!is_entry_point_.get(inst.operand(0))) fail("its target is not an entry point");
        shader_.execution_modes.push_back(id);
        break;
      default: shader_.source_notes.push_back(id);
    }
  }

  void check_whole() {
    if (std::ranges::count(shader_.preamble, Op::MemoryModel, [&](Id id) { return shader_.op(id); }) != 1) {
      fail("a module needs exactly one OpMemoryModel");
    }
    if (shader_.entry_points.empty() && !shader_.has_capability(spv::Capability::Linkage))
      fail("the module has no entry point");
  }

  // Vulkan forbids only the recursion that an entry point reaches. The IR has no room for any, so the rest goes.
  void settle_recursion() try { check_no_recursion(shader_); } catch (const CompileError&) {
    const CallGraph calls(shader_);
    for (const Id function : shader_.functions) {
      if (!calls.is_reachable(function)) shader_.remove(function);
    }
    std::erase_if(shader_.functions, [&](Id function) { return shader_[function].removed(); });
  }

  void check_writable(Id uniform) const {
    const Id held = held_type(shader_, uniform);
    if (held && has_decoration(shader_, without_array_levels(shader_, held), spv::Decoration::Block))
      fail("a uniform block cannot be written");
  }

  Binary& binary_;
  Shader& shader_;
  Decoder decoder_;
  AnnotationReader annotations_;
  ExtendedReader extended_;
  GlobalReader globals_;
  std::vector<uint32_t> deferred_;
  std::vector<Body> bodies_;
  SideTable<bool> is_entry_point_;
  bool has_declarations_ = false;
};

}  // namespace

Shader read_spirv(Words words, const ReadOptions& options) {
  Binary binary(words);
  Shader shader;
  try {
    ModuleReader(binary, shader, options).read();
  } catch (const UnknownFeatureError& error) {
    throw UnknownFeatureError(binary.place() + error.what());
  } catch (const CompileError& error) {
    throw CompileError(binary.place() + error.what());
  }
  if (options.strip_debug) strip_debug(shader);
  return shader;
}

}  // namespace sheen
