// What a TProgram stands for. Stages are compiled apart, unless one bears on another: glslang then links them.
#pragma once

#include "compat/glslang_api/reflection.h"
#include "compat/glslang_api/unit.h"

namespace sheen::glslang_calls {

class Program : public std::enable_shared_from_this<Program> {
 public:
  // These throw a CompileError, or return false and add to the log.
  bool link(std::vector<std::shared_ptr<Unit>> units, unsigned messages);
  bool map_io();
  bool reflect(unsigned options);

  // Of the unit's stage.
  std::string module(Unit& unit, Variant variant);
  void forget_modules() { linked_modules_.clear(); }
  const Reflection& reflection() const { return reflection_; }

  std::string log;

 private:
  bool needs_glslang();
  std::vector<StageModule> modules();
  GlslangAnswer link_with_glslang(const Variant& variant);

  std::vector<std::shared_ptr<Unit>> units_;  // in the order of their stages
  unsigned messages_ = 0;
  bool is_linked_ = false;
  bool is_reflected_ = false;
  std::optional<Variant> linked_variant_;  // none if the stages are apart
  std::map<Stage, std::string> linked_modules_;
  Reflection reflection_;
};

// `how` has the bits of sheen/glslang/calls.h. The module and the messages go to the unit's texts.
bool generate(Unit& unit, unsigned how);

}  // namespace sheen::glslang_calls
