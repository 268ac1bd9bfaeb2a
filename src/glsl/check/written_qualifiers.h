// Reads the qualifiers of one declaration. What they may be applied to is checked where they are applied.
#pragma once

#include <optional>
#include <vector>

#include "glsl/check/checker.h"

namespace sheen::glsl {

struct ShaderLayoutItem {
  ShaderSetting setting;
  uint32_t which;  // the execution mode, the primitive or the axis
  uint32_t value;
  Name name;
  Location location;
};

struct WrittenQualifiers {
  Qualifiers given;  // its storage is what the keyword means at global scope: Local if there is none
  const syntax::Qualifier* storage_keyword = nullptr;  // other than `const`
  const syntax::Qualifier* first_layout = nullptr;
  std::vector<ShaderLayoutItem> shader_layout;
  syntax::Qualifiers words;
  bool is_misread = false;  // a layout qualifier was unknown, so a missing one is no news

  bool has_object_layout() const { return given.layout != LayoutQualifiers{}; }
};

WrittenQualifiers read_qualifiers(Checker& checker, syntax::Qualifiers qualifiers);

// Reports each qualifier whose flag is in `refused`. `place` completes "'flat' does not apply to ...".
void refuse_qualifiers(Checker& checker, const WrittenQualifiers& written, QualifierSet refused,
                       std::string_view place);
void refuse_storage(Checker& checker, const WrittenQualifiers& written, std::string_view place);
void refuse_layout(Checker& checker, const WrittenQualifiers& written, std::string_view place);
void refuse_shader_layout(Checker& checker, const WrittenQualifiers& written);

// Reports a storage qualifier that this stage or version lacks.
void check_global_storage(Checker& checker, const WrittenQualifiers& written);

// Of `highp`, `mediump` or `lowp`.
Precision precision_named(syntax::QualifierKind keyword);

// The keyword: "uniform", "rayPayloadEXT".
std::string_view storage_name(Storage storage);

}  // namespace sheen::glsl
