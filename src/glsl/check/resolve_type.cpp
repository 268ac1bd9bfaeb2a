#include "glsl/check/resolve_type.h"

#include "glsl/check/declarations.h"
#include "glsl/check/extents.h"
#include "glsl/check/parameterized_types.h"
#include "glsl/check/spirv_qualifiers.h"
#include "glsl/limits.h"

namespace sheen::glsl {
namespace {

const Type* define_struct(Checker& checker, const syntax::Struct& written) {
  std::vector<Member> members;
  for (const syntax::Variables* line : written.members) {
    const WrittenQualifiers qualifiers = read_qualifiers(checker, line->qualifiers);
    constexpr std::string_view place = "a member of a struct";
    refuse_storage(checker, qualifiers, place);
    refuse_layout(checker, qualifiers, place);
    refuse_qualifiers(checker, qualifiers, qualifiers.given.flags - Qualifier::Precise, place);
    const Type* line_type = resolve_member_line(checker, *line);
    Qualifiers given{.flags = qualifiers.given.flags & Qualifier::Precise, .decorations = qualifiers.given.decorations};
    given.precision = check_precision(checker, qualifiers.given.precision, line_type, line->type.location);
    for (const syntax::Declarator& declarator : line->declarators) {
      const Type* type = check_member_type(checker, line_type, declarator);
      if (type->is_unsized_array()) {
        checker.messages.error(declarator.location, "an array in a struct needs a size");
        type = error_type();
      }
      members.push_back({declarator.name, declarator.location, type, given});
    }
  }
  const Type* type = make_structure(checker, TypeKind::Struct,
                                    {.name = written.name, .location = written.location, .members = members});
  if (written.name && check_new_name(checker, written.name, written.location) &&
      check_name_is_free(checker, written.name, written.location))
    checker.scopes.add(written.name, {.kind = Symbol::Kind::Type, .location = written.location, .type = type});
  return type;
}

const Type* resolve_keyword(Checker& checker, const syntax::TypeSpecifier& specifier, const TypeKeyword keyword) {
  require_word(checker.dialect, keyword.availability, specifier.location, checker.names[specifier.name]);
  const Type* type = keyword.type;
  if (type->is_long_vector()) return resolve_long_vector(checker, specifier);
  if (type->is_cooperative_matrix()) return resolve_cooperative_matrix(checker, specifier, type);
  if (type->kind == TypeKind::TensorLayout || type->kind == TypeKind::TensorView)
    return resolve_tensor_type(checker, specifier, type->kind);
  if (!specifier.parameters.empty())
    checker.messages.error(specifier.location, "'{}' takes no parameters", checker.names[specifier.name]);
  if (type->kind == TypeKind::AtomicCounter) {
    checker.messages.error(specifier.location, "Vulkan has no 'atomic_uint'; use atomicAdd on a member of a buffer");
    return error_type();
  }
  if (type->kind == TypeKind::SubpassInput && checker.dialect.stage != Stage::Fragment)
    checker.messages.error(specifier.location, "only a fragment shader has subpass inputs");
  if (type->kind == TypeKind::SubpassInput && checker.dialect.enabled(Extension::EXT_shader_tile_image))
    checker.messages.error(specifier.location, "a shader cannot have both subpass inputs and GL_EXT_shader_tile_image");
  if (type->kind == TypeKind::Texture && checker.compilation.extras.switches.combine_samplers)
    return checker.types.opaque(TypeKind::SampledTexture, type->base, type->image);
  return type;
}

void report_unknown_type(Checker& checker, const syntax::TypeSpecifier& specifier, const Symbol& symbol) {
  const std::string_view name = checker.names[specifier.name];
  if (symbol) {
    checker.messages.error(specifier.location, "'{}' is not a type", name);
    checker.messages.note(symbol.location, "it is declared here");
    return;
  }
  if (was_skipped(checker, specifier.name)) return;
  NearestSpelling nearest(name);
  for (const Name known : checker.scopes.visible_names()) {
    if (checker.scopes.find(known).kind == Symbol::Kind::Type) nearest.consider(checker.names[known]);
  }
  for (const char* word :
       {"void", "bool", "int", "uint", "float", "double", "float16_t", "uint64_t", "sampler", "sampler2D", "sampler3D",
        "samplerCube", "sampler2DArray", "sampler2DShadow", "texture2D", "image2D"})
    nearest.consider(word);
  for (const char* stem : {"vec", "ivec", "uvec", "bvec", "mat"}) {
    for (const int size : {4, 3, 2}) nearest.consider(formatted("{}{}", stem, size));
  }
  checker.messages.error(specifier.location, "'{}' is not a type", name);
  checker.messages.did_you_mean(nearest.best());
}

const Type* resolve_element_type(Checker& checker, const syntax::TypeSpecifier& specifier) {
  if (specifier.structure != nullptr) return define_struct(checker, *specifier.structure);
  if (specifier.spirv_type != nullptr) return check_spirv_type(checker, *specifier.spirv_type, specifier.location);
  if (!specifier.name) return error_type();
  const Symbol symbol = checker.scopes.find(specifier.name);
  if (symbol.kind == Symbol::Kind::Type) {
    if (!specifier.parameters.empty())
      checker.messages.error(specifier.location, "'{}' takes no parameters", checker.names[specifier.name]);
    return symbol.type;
  }
  if (const TypeKeyword* keyword = find_type_keyword(checker, specifier.name))
    return resolve_keyword(checker, specifier, *keyword);
  report_unknown_type(checker, specifier, symbol);
  return error_type();
}

}  // namespace

const TypeKeyword* find_type_keyword(Checker& checker, Name name) {
  DeclarationState& state = checker.declared;
  if (name.index >= state.keyword_slots.size()) state.keyword_slots.resize(checker.names.size());
  uint16_t& slot = state.keyword_slots[name.index];
  if (slot == 0) {
    const TypeKeyword keyword = read_type_keyword(checker.types, checker.names[name]);
    if (keyword.type != nullptr) state.keywords.push_back(keyword);
    slot = keyword.type != nullptr ? static_cast<uint16_t>(state.keywords.size()) : 1;
  }
  return slot == 1 ? nullptr : &state.keywords[slot - 1];
}

bool is_type_name(Checker& checker, Name name, Location location) {
  const Symbol symbol = checker.scopes.find(name);
  if (symbol.kind == Symbol::Kind::Type) return true;
  const TypeKeyword* keyword = find_type_keyword(checker, name);
  return keyword != nullptr && (!symbol || is_available(checker.dialect, keyword->availability, location));
}

const Type* resolve_type(Checker& checker, const syntax::TypeSpecifier& specifier) {
  return with_array_sizes(checker, resolve_element_type(checker, specifier), specifier.array_sizes);
}

const Type* with_format(Checker& checker, const Type* type, spv::ImageFormat format) {
  if (format == spv::ImageFormat::Unknown || without_arrays(type)->kind != TypeKind::Image) return type;
  if (type->is_array()) {
    const Type* element = with_format(checker, type->element, format);
    return type->is_unsized_array() ? checker.types.unsized_array(element) : checker.types.array(element, type->length);
  }
  ImageShape shape = type->image;
  shape.format = format;
  return checker.types.opaque(TypeKind::Image, type->base, shape);
}

const Type* resolve_member_line(Checker& checker, const syntax::Variables& line) {
  if (line.type.structure != nullptr)
    checker.messages.error(line.type.location, "a struct cannot be defined inside a struct or block; define it first");
  return resolve_type(checker, line.type);
}

const Type* check_member_type(Checker& checker, const Type* line_type, const syntax::Declarator& declarator) {
  const std::string_view name = checker.names[declarator.name];
  if (!name.starts_with("gl_")) check_new_name(checker, declarator.name, declarator.location);
  if (declarator.initializer != nullptr)
    checker.messages.error(declarator.location, "a member cannot have an initialiser");
  const Type* type = with_array_sizes(checker, line_type, declarator.array_sizes);
  if (type->is_void()) {
    checker.messages.error(declarator.location, "the member '{}' cannot be 'void'", name);
  } else if (has_unsized_inner_level(type)) {
    checker.messages.error(declarator.location, "only the outermost level of an array can be without a size");
  } else {
    return type;
  }
  return error_type();
}

void check_member_names(Checker& checker, const Type* type) {
  const Structure& body = *type->structure;
  for (size_t index = 1; index < body.by_name.size(); ++index) {
    const Member& earlier = body.members[body.by_name[index - 1]];
    const Member& member = body.members[body.by_name[index]];
    if (member.name != earlier.name) continue;
    checker.messages.error(member.location, "there is already a member '{}'", checker.names[member.name]);
    checker.messages.note(earlier.location, "it is declared here");
  }
  if (type->depth > limits::type_depth)
    checker.messages.fatal(body.location, "arrays and structs nest beyond the limit of {} levels", limits::type_depth);
  if (body.members.size() > limits::members)
    checker.messages.fatal(body.location, "there are more than the limit of {} members", limits::members);
}

const Type* make_structure(Checker& checker, TypeKind kind, const Structure& body) {
  const Type* type = checker.types.structure(kind, body);
  check_member_names(checker, type);
  return type;
}

void check_narrow_variable(Checker& checker, const Type* type, Location location, std::string_view place) {
  using enum Extension;
  const auto require = [&](Holds narrow, std::string_view noun, const Availability& arithmetic) {
    if (type->holds.any(narrow) && !is_available(checker.dialect, arithmetic, location))
      require_available(checker.dialect, arithmetic, location, formatted("{} in {}", noun, place));
  };
  if (!type->holds.any(Holds::Float16 | Holds::Int16 | Holds::Int8)) return;
  // Its component may be a spirv_type, which needs none of these.
  if (without_arrays(type)->is_cooperative_matrix() && checker.dialect.enabled(EXT_spirv_intrinsics)) return;
  require(Holds::Float16, "a 16-bit float",
          with_extension(EXT_shader_explicit_arithmetic_types_float16, AMD_gpu_shader_half_float));
  require(Holds::Int16, "a 16-bit integer",
          with_extension(EXT_shader_explicit_arithmetic_types_int16, AMD_gpu_shader_int16));
  require(Holds::Int8, "an 8-bit integer", with_extension(EXT_shader_explicit_arithmetic_types_int8));
}

}  // namespace sheen::glsl
