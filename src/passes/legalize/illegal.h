// What Vulkan does not allow, and legalisation (legalize.h) has to get rid of.
#pragma once

#include "ir/shader.h"
#include "support/error.h"

namespace sheen {

// An image, sampler or acceleration structure, or an aggregate with one inside.
bool holds_resource(const Shader& shader, Id type);
// Whether a value of this type has to be traced to its variable wherever it is used.
bool must_be_traced(const Shader& shader, Id type);

// Whether an instruction or global is something that legalisation should get rid of.
bool is_illegal(const Shader& shader, Id id);
// OpenGL allows arrays of arrays of descriptors.
bool needs_legalization(Shader& shader, bool for_opengl = false);

class IllegalShaderError : public CompileError {
 public:
  using CompileError::CompileError;
};
// Throws an IllegalShaderError that names the variable, unless the shader can be written as valid SPIR-V.
void require_legal(Shader& shader, bool for_opengl = false);

// The operand that holds an image instruction's Offset or ConstOffset, or 0.
size_t offset_operand(const Shader& shader, const Inst& inst);
// A descriptor that is a struct with resources in it.
bool is_resource_struct(const Shader& shader, Id variable);
// glslang leaves out the layout of the counters that it passes along with structured buffers.
bool is_counter_without_layout(const Shader& shader, Id variable);
bool is_nested_descriptor_array(const Shader& shader, Id variable);
bool declares_interlock(const Shader& shader);

}  // namespace sheen
