#pragma once

#include <array>
#include <string_view>

#include "ir/requirements.h"
#include "ir/shader.h"

namespace sheen {

// What a module has to declare beyond the shader's preamble.
struct Missing {
  SmallVector<spv::Capability> capabilities;
  SmallVector<std::string_view> extensions;
  spv::AddressingModel addressing = spv::AddressingModel::Logical;  // in place of the shader's
};

// Gathers what the written instructions need. It follows spirv-val, so that a valid module gains nothing.
class Needs {
 public:
  explicit Needs(const Shader& shader) : shader_(shader) {}

  void note(const Inst& inst) {
    if (!is_settled_[static_cast<size_t>(inst.op)]) note_closely(inst);
  }
  void add(Feature feature);
  void add(OperandKind kind, uint32_t word) {
    for_each_enumerant(kind, word, [&](Feature feature) { add(feature); });
  }

  // Throws a CompileError if no declaration can meet a need.
  Missing find_missing();

 private:
  void note_closely(const Inst& inst);
  void note_import(std::string_view name);
  void note_number_type(const Inst& type);
  void note_memory_scope(Id scope);
  void note_atomic(const Inst& atomic);
  void note_storage_image(const Inst& access);

  bool has_extension(std::string_view name) const;
  void declare(spv::Capability capability);
  void declare(std::string_view extension);
  void declare_narrow_types();
  void choose_capabilities();
  void choose_extensions();
  void choose_addressing(const Inst& memory_model);

  const Shader& shader_;
  std::array<bool, op_count> is_settled_{};  // another instruction of this op can need nothing new
  SmallVector<Feature, 32> features_;
  CapabilitySet capabilities_;
  Contents narrow_types_;
  bool has_device_scope_ = false;
  CapabilitySet provided_;
  Missing missing_;
};

// Adds to the preamble the capabilities and extensions that the writer would, so that passes and reports see them.
void declare_needs(Shader& shader);

}  // namespace sheen
