#include "glsl/emit/execution_modes.h"

#include <set>

#include "glsl/emit/decorations.h"
#include "ir/annotations.h"

namespace sheen::glsl {
namespace {

using spv::ExecutionMode;

ExecutionMode input_mode(Primitive primitive) {
  switch (primitive) {
    case Primitive::Points: return ExecutionMode::InputPoints;
    case Primitive::Lines: return ExecutionMode::InputLines;
    case Primitive::LinesAdjacency: return ExecutionMode::InputLinesAdjacency;
    case Primitive::TrianglesAdjacency: return ExecutionMode::InputTrianglesAdjacency;
    case Primitive::Quads: return ExecutionMode::Quads;
    case Primitive::Isolines: return ExecutionMode::Isolines;
    default: return ExecutionMode::Triangles;
  }
}

ExecutionMode output_mode(Primitive primitive) {
  switch (primitive) {
    case Primitive::LineStrip: return ExecutionMode::OutputLineStrip;
    case Primitive::TriangleStrip: return ExecutionMode::OutputTriangleStrip;
    case Primitive::Lines: return ExecutionMode::OutputLinesEXT;
    case Primitive::Triangles: return ExecutionMode::OutputTrianglesEXT;
    default: return ExecutionMode::OutputPoints;
  }
}

class ModeEmitter {
 public:
  ModeEmitter(Emitter& emitter, Id function)
      : emitter_(emitter), shader_(emitter.shader), modes_(emitter.checker.modes), function_(function) {}

  void emit() {
    const Checker& checker = emitter_.checker;
    const Stage stage = checker.dialect.stage;
    if (includes(in_stage::workgroups, stage)) add_local_size();
    for (const ExecutionMode mode : modes_.flags) add(mode);

    if (modes_.input_primitive != Primitive::None) add(input_mode(modes_.input_primitive));
    if (stage == Stage::Geometry) add(ExecutionMode::Invocations, {modes_.invocations.value_or(1)});
    if (modes_.output_primitive != Primitive::None) add(output_mode(modes_.output_primitive));
    if (modes_.vertices) add(ExecutionMode::OutputVertices, {*modes_.vertices});
    if (modes_.primitives) add(ExecutionMode::OutputPrimitivesEXT, {*modes_.primitives});
    if (is_written(spv::BuiltIn::FragDepth)) add(ExecutionMode::DepthReplacing);
    if (is_written(spv::BuiltIn::FragStencilRefEXT)) add(ExecutionMode::StencilRefReplacingEXT);
    for (const SpirvDecoration* mode : modes_.spirv_modes) {
      const SpirvOperands operands = emit_spirv_operands(emitter_, mode->operands, function_);
      append(mode->op, operands.ids, operands.literals);
    }
  }

 private:
  bool is_written(spv::BuiltIn output) const {
    const auto& builtins = emitter_.checker.declared.builtins;
    const auto found = builtins.find({Storage::Output, output});
    return found != builtins.end() && found->second->is_written;
  }

  void append(Op op, Ids operands, Words literals) {
    std::vector<uint32_t> words(literals.begin(), literals.end());
    for (const Id operand : operands) words.push_back(operand.index);
    if (emitted_.insert(std::move(words)).second)
      shader_.execution_modes.push_back(shader_.create(op, {}, operands, literals));
  }

  void add(ExecutionMode mode, Words parameters = {}) {
    SmallVector<uint32_t> literals;
    literals.push_back(static_cast<uint32_t>(mode));
    literals.append(parameters);
    append(Op::ExecutionMode, {function_}, literals);
    if (mode == ExecutionMode::DerivativeGroupQuadsKHR || mode == ExecutionMode::DerivativeGroupLinearKHR)
      add_derivative_extension();
  }

  // The two have the same enumerants, and a device may offer only one.
  void add_derivative_extension() {
    const bool is_khr = emitter_.checker.dialect.enabled(Extension::KHR_compute_shader_derivatives) ||
                        emitter_.checker.dialect.stage != Stage::Compute;
    emitter_.checker.modes.spirv_extensions.emplace_back(is_khr ? "SPV_KHR_compute_shader_derivatives"
                                                                : "SPV_NV_compute_shader_derivatives");
  }

  // SPIR-V 1.6 deprecates the built-in constant in favour of LocalSizeId.
  void add_local_size() {
    if (modes_.has_specialized_size() && shader_.version >= spirv_version(1, 6)) {
      const Inst& size = shader_[workgroup_size_constant(emitter_)];
      append(Op::ExecutionModeId, {function_, size.operand(0), size.operand(1), size.operand(2)},
             {static_cast<uint32_t>(ExecutionMode::LocalSizeId)});
      return;
    }
    const auto& size = modes_.local_size;
    add(ExecutionMode::LocalSize, {size[0].value_or(1), size[1].value_or(1), size[2].value_or(1)});
    if (shader_.version >= spirv_version(1, 6) || !modes_.has_size()) return;
    const Id constant = workgroup_size_constant(emitter_);
    set_name(shader_, constant, "gl_WorkGroupSize");
    decorate(shader_, constant, spv::Decoration::BuiltIn, {static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize)});
  }

  Emitter& emitter_;
  Shader& shader_;
  const ShaderModes& modes_;
  Id function_;
  std::set<std::vector<uint32_t>> emitted_;  // spirv_execution_mode(...) may repeat one
};

}  // namespace

void emit_execution_modes(Emitter& emitter, Id entry_function) { ModeEmitter(emitter, entry_function).emit(); }

}  // namespace sheen::glsl
