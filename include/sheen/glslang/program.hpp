// TProgram and its reflection, of sheen/glslang.hpp.
#pragma once

#include <list>
#include <string>
#include <vector>

#include "sheen/glslang/shader.hpp"

namespace sheen {
inline namespace glslang_api {

// A uniform, a block, a member of one, an input or an output. What does not apply is -1.
class TObjectReflection {
 public:
  explicit TObjectReflection(const SheenGlslangObject& object)
      : name(object.name),
        offset(object.offset),
        glDefineType(object.gl_type),
        size(object.size),
        index(object.index),
        numMembers(object.members),
        arrayStride(object.array_stride),
        stages(static_cast<EShLanguageMask>(object.stages)),
        binding_(object.binding),
        location_(object.location) {}
  static TObjectReflection badReflection() { return TObjectReflection({"", -1, -1, -1, -1, -1, 0, -1, 0, 0}); }

  int getBinding() const { return binding_; }
  unsigned layoutLocation() const { return location_; }

  std::string name;
  int offset;
  int glDefineType;  // such as GL_FLOAT_VEC4
  int size;          // of a block in bytes, and otherwise the length of an array
  int index;         // of the block
  int numMembers;
  int arrayStride;
  EShLanguageMask stages;

 private:
  int binding_;
  unsigned location_;
};

// It borrows its shaders.
class TProgram {
 public:
  TProgram() = default;
  TProgram(const TProgram&) = delete;
  TProgram& operator=(const TProgram&) = delete;
  virtual ~TProgram() { sheen_glslang_program_free(handle_); }

  void addShader(TShader* shader) { shaders_[shader->getStage()].push_back(shader); }
  std::list<TShader*>& getShaders(EShLanguage stage) { return shaders_[stage]; }

  bool link(EShMessages messages) {
    std::vector<SheenGlslangShader*> handles;
    for (int stage = 0; stage < EShLangCount; ++stage) {
      for (const TShader* shader : shaders_[stage]) handles.push_back(shader->getIntermediate()->handle());
      if (!shaders_[stage].empty()) linked_[stage] = shaders_[stage].front()->getIntermediate();
    }
    return sheen_glslang_link(handle_, handles.data(), handles.size(), messages) != 0;
  }
  bool mapIO() { return sheen_glslang_map_io(handle_) != 0; }

  const char* getInfoLog() const { return sheen_glslang_program_log(handle_); }
  const char* getInfoDebugLog() const { return ""; }
  // Null before linking, and for a stage without a shader.
  TIntermediate* getIntermediate(EShLanguage stage) const { return linked_[stage]; }

  // Lists what the shaders use, in the order of their modules. `options` are bits of EShReflectionOptions.
  bool buildReflection(int options = EShReflectionDefault) {
    if (!sheen_glslang_reflect(handle_, static_cast<unsigned>(options))) return false;
    SheenGlslangObject object{};
    for (int list = 0; list < SHEEN_GLSLANG_LIST_COUNT; ++list) {
      while (sheen_glslang_object(handle_, list, lists_[list].size(), &object)) lists_[list].emplace_back(object);
    }
    return true;
  }

  unsigned getLocalSize(int axis) const { return sheen_glslang_local_size(handle_, axis); }

  int getNumUniformVariables() const { return count(SHEEN_GLSLANG_UNIFORMS); }
  int getNumUniformBlocks() const { return count(SHEEN_GLSLANG_UNIFORM_BLOCKS); }
  int getNumBufferVariables() const { return count(SHEEN_GLSLANG_BUFFER_VARIABLES); }
  int getNumBufferBlocks() const { return count(SHEEN_GLSLANG_BUFFER_BLOCKS); }
  int getNumPipeInputs() const { return count(SHEEN_GLSLANG_INPUTS); }
  int getNumPipeOutputs() const { return count(SHEEN_GLSLANG_OUTPUTS); }

  const TObjectReflection& getUniform(int index) const { return at(SHEEN_GLSLANG_UNIFORMS, index); }
  const TObjectReflection& getUniformBlock(int index) const { return at(SHEEN_GLSLANG_UNIFORM_BLOCKS, index); }
  const TObjectReflection& getBufferVariable(int index) const { return at(SHEEN_GLSLANG_BUFFER_VARIABLES, index); }
  const TObjectReflection& getBufferBlock(int index) const { return at(SHEEN_GLSLANG_BUFFER_BLOCKS, index); }
  const TObjectReflection& getPipeInput(int index) const { return at(SHEEN_GLSLANG_INPUTS, index); }
  const TObjectReflection& getPipeOutput(int index) const { return at(SHEEN_GLSLANG_OUTPUTS, index); }

  // Of a uniform, a block or a member in its own list, or -1.
  int getReflectionIndex(const char* name) const {
    int index = -1;
    for (int list = 0; list < SHEEN_GLSLANG_INPUTS && index < 0; ++list) index = find(list, name);
    return index;
  }
  int getReflectionPipeIOIndex(const char* name, bool is_input) const {
    return find(is_input ? SHEEN_GLSLANG_INPUTS : SHEEN_GLSLANG_OUTPUTS, name);
  }

  // Older names for the same.
  int getNumLiveUniformVariables() const { return getNumUniformVariables(); }
  int getNumLiveUniformBlocks() const { return getNumUniformBlocks(); }
  int getNumLiveAttributes() const { return getNumPipeInputs(); }
  int getUniformIndex(const char* name) const { return getReflectionIndex(name); }
  int getPipeIOIndex(const char* name, bool is_input) const { return getReflectionPipeIOIndex(name, is_input); }
  const char* getUniformName(int index) const { return getUniform(index).name.c_str(); }
  int getUniformBinding(int index) const { return getUniform(index).getBinding(); }
  EShLanguageMask getUniformStages(int index) const { return getUniform(index).stages; }
  int getUniformBlockIndex(int index) const { return getUniform(index).index; }
  int getUniformType(int index) const { return getUniform(index).glDefineType; }
  int getUniformBufferOffset(int index) const { return getUniform(index).offset; }
  int getUniformArraySize(int index) const { return getUniform(index).size; }
  const char* getUniformBlockName(int index) const { return getUniformBlock(index).name.c_str(); }
  int getUniformBlockSize(int index) const { return getUniformBlock(index).size; }
  int getUniformBlockBinding(int index) const { return getUniformBlock(index).getBinding(); }
  const char* getAttributeName(int index) const { return getPipeInput(index).name.c_str(); }
  int getAttributeType(int index) const { return getPipeInput(index).glDefineType; }

 private:
  int count(int list) const { return static_cast<int>(lists_[list].size()); }
  const TObjectReflection& at(int list, int index) const {
    return index >= 0 && index < count(list) ? lists_[list][static_cast<size_t>(index)] : bad_;
  }
  int find(int list, const char* name) const {
    for (int index = 0; index < count(list); ++index) {
      if (at(list, index).name == name) return index;
    }
    return -1;
  }

  SheenGlslangProgram* handle_ = sheen_glslang_program_create();
  std::list<TShader*> shaders_[EShLangCount];
  TIntermediate* linked_[EShLangCount] = {};
  std::vector<TObjectReflection> lists_[SHEEN_GLSLANG_LIST_COUNT];
  TObjectReflection bad_ = TObjectReflection::badReflection();
};

}  // namespace glslang_api
}  // namespace sheen
