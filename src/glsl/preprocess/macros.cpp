#include "glsl/preprocess/macros.h"

#include <algorithm>
#include <memory>

namespace sheen::glsl {
namespace {

// Indexed by Stage.
constexpr char stage_macros[][36] = {"GL_VERTEX_SHADER",
                                     "GL_TESSELLATION_CONTROL_SHADER",
                                     "GL_TESSELLATION_EVALUATION_SHADER",
                                     "GL_GEOMETRY_SHADER",
                                     "GL_FRAGMENT_SHADER",
                                     "GL_COMPUTE_SHADER",
                                     "GL_RAY_GENERATION_SHADER_EXT",
                                     "GL_INTERSECTION_SHADER_EXT",
                                     "GL_ANY_HIT_SHADER_EXT",
                                     "GL_CLOSEST_HIT_SHADER_EXT",
                                     "GL_MISS_SHADER_EXT",
                                     "GL_CALLABLE_SHADER_EXT",
                                     "GL_TASK_SHADER_EXT",
                                     "GL_MESH_SHADER_EXT"};

bool are_same(const Macro& first, const Macro& second) {
  const auto same_token = [&](const Token& left, const Token& right) {
    return left.kind == right.kind && left.name == right.name &&
           (left.after_space == right.after_space || &left == first.body.data());
  };
  return first.kind == second.kind && std::ranges::equal(first.parameters, second.parameters) &&
         std::ranges::equal(first.body, second.body, same_token);
}

}  // namespace

template <class T>
std::span<const T> Macros::kept(const std::vector<T>& items) {
  T* const copy = arena_.allocate<T>(items.size());
  std::uninitialized_copy(items.begin(), items.end(), copy);
  return {copy, items.size()};
}

void Macros::meet_new_names() {
  while (by_name_.size() < names_.size()) {
    by_name_.push_back(predefined(names_[Name{static_cast<uint32_t>(by_name_.size())}]));
  }
}

// 0 if it is not defined.
uint32_t Macros::value_of_gl_macro(std::string_view name) const {
  if (name == "GL_ES") return dialect_.es;
  if (name == "GL_core_profile") return dialect_.at_least(150, 0);
  if (name == "GL_ARB_bindless_texture") return !dialect_.is_vulkan && !dialect_.es;
  if (name == "GL_FRAGMENT_PRECISION_HIGH") return 1;
  if (name == stage_macros[static_cast<size_t>(dialect_.stage)]) return !dialect_.es;
  return has_macro(find_extension(name), dialect_.version, dialect_.es);
}

Macro* Macros::predefined(std::string_view name) {
  Macro macro{.kind = Macro::Kind::Number};
  if (name.starts_with("GL_")) {
    macro.number = value_of_gl_macro(name);
  } else if (name == "VULKAN") {
    macro.number = dialect_.is_vulkan ? 100 : 0;
  } else if (name == "__VERSION__") {
    macro.number = dialect_.version;
  } else if (name == "__LINE__") {
    macro.kind = Macro::Kind::Line;
  } else if (name == "__FILE__") {
    macro.kind = Macro::Kind::File;
  }
  if (macro.kind == Macro::Kind::Number && macro.number == 0) return nullptr;
  return std::construct_at(arena_.allocate<Macro>(1), macro);
}

bool Macros::may_change(const Token& name, bool may_be_reserved) {
  if (name.kind != TokenKind::Identifier) {
    messages_.error(name.place, "expected the name of a macro");
    return false;
  }
  const std::string_view spelling = names_[name.name];
  const Macro* const old = find(name.name);
  const bool is_predefined = old && old->kind >= Macro::Kind::Line && spelling.starts_with("__");
  if (spelling.starts_with("GL_") && !may_be_reserved && !dialect_.enabled(Extension::EXT_spirv_intrinsics)) {
    messages_.error(name.place, "macro names that begin with GL_ are reserved");
  } else if (spelling == "defined" || (is_predefined && dialect_.es)) {
    messages_.error(name.place, "'{}' cannot be defined or undefined", spelling);
  } else {
    return true;
  }
  return false;
}

// A fault here is fatal, as each use of the macro would give errors.
void Macros::read_parameters(Lexer& lexer) {
  Token token = lexer.next();
  if (token.kind == TokenKind::RightParen) return;
  for (; token.kind == TokenKind::Identifier; token = lexer.next()) {
    parameter_numbers_.resize(names_.size());
    if (parameter_numbers_[token.name.index] != 0) {
      messages_.fatal(token.place, "the macro has two parameters named '{}'", names_[token.name]);
    }
    parameters_.push_back(token.name);
    parameter_numbers_[token.name.index] = static_cast<uint32_t>(parameters_.size());
    token = lexer.next();
    if (token.kind == TokenKind::RightParen) return;
    if (token.kind != TokenKind::Comma) {
      messages_.fatal(token.place, "expected ',' or ')' after the macro's parameter");
    }
  }
  messages_.fatal(token.place, "{}",
                  token.kind == TokenKind::Ellipsis ? "GLSL has no variadic macros" : "expected a parameter's name");
}

void Macros::read_body(Lexer& lexer, Macro& macro) {
  body_.clear();
  for (Token token = lexer.next(); token.kind != TokenKind::End; token = lexer.next()) {
    if (token.name.index < parameter_numbers_.size() && parameter_numbers_[token.name.index] != 0) {
      token.kind = TokenKind::Parameter;
      token.name.index = parameter_numbers_[token.name.index] - 1;
    }
    macro.pastes |= token.kind == TokenKind::HashHash;
    body_.push_back(token);
  }
  macro.parameters = kept(parameters_);
  macro.body = kept(body_);
}

// As in glslang, a program's preamble may define names that begin with GL_.
void Macros::define(Lexer& lexer, bool is_in_preamble) {
  const Token name = lexer.next();
  if (!may_change(name, is_in_preamble)) return;
  Macro macro{.place = name.place};
  if (const Token next = lexer.peek(); next.kind == TokenKind::LeftParen && !next.after_space) {
    lexer.next();
    macro.kind = Macro::Kind::Function;
    read_parameters(lexer);
  }
  read_body(lexer, macro);
  for (const Name parameter : parameters_) parameter_numbers_[parameter.index] = 0;
  parameters_.clear();

  Macro*& entry = by_name_[name.name.index];
  if (entry && entry->kind <= Macro::Kind::Function && !are_same(*entry, macro)) {
    messages_.error(name.place, "the macro '{}' is defined again, differently; #undef it first", names_[name.name]);
    messages_.note(entry->place, "the earlier definition");
  }
  entry = std::construct_at(arena_.allocate<Macro>(1), macro);
}

bool Macros::undefine(Lexer& lexer) {
  const Token name = lexer.next();
  if (!may_change(name, false)) return false;
  by_name_[name.name.index] = nullptr;
  return true;
}

}  // namespace sheen::glsl
