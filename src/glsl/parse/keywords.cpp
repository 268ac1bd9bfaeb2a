#include "glsl/parse/keywords.h"

#include <algorithm>

namespace sheen::glsl {
namespace {

using E = Extension;
using syntax::QualifierKind;
using syntax::StatementKind;

template <size_t Size>
constexpr KeywordFacts word(const char (&spelling)[Size], Keyword keyword,
                            Availability availability = in_every_version) {
  KeywordFacts facts{.keyword = keyword, .availability = availability};
  std::copy_n(spelling, Size, facts.spelling);
  facts.length = Size - 1;
  return facts;
}

template <size_t Size, class Kind>
constexpr KeywordFacts word(const char (&spelling)[Size], Kind kind, Availability availability = in_every_version) {
  KeywordFacts facts =
      word(spelling, std::is_same_v<Kind, QualifierKind> ? Keyword::Qualifier : Keyword::Jump, availability);
  facts.detail = static_cast<uint8_t>(kind);
  return facts;
}

constexpr KeywordFacts common(KeywordFacts facts) {
  facts.is_common_word = true;
  return facts;
}

constexpr Availability memory_qualifiers{420, 310, {E::ARB_shader_image_load_store}};
constexpr Availability memory_scopes = with_extension(E::KHR_memory_scope_semantics);
constexpr Availability ray_tracing = with_extension(E::EXT_ray_tracing, E::NV_ray_tracing);
constexpr Availability intrinsics = with_extension(E::EXT_spirv_intrinsics);

constexpr KeywordFacts keyword_table[] = {
    word("", Keyword::None),
    word("struct", Keyword::Struct),
    word("precision", Keyword::Precision),
    word("true", Keyword::True),
    word("false", Keyword::False),
    word("if", Keyword::If),
    word("else", Keyword::Else),
    word("switch", Keyword::Switch),
    word("case", Keyword::Case),
    word("default", Keyword::Default),
    word("for", Keyword::For),
    word("while", Keyword::While),
    word("do", Keyword::Do),
    word("return", Keyword::Return),
    word("break", StatementKind::Break),
    word("continue", StatementKind::Continue),
    word("discard", StatementKind::Discard),
    common(word("demote", StatementKind::Demote, with_extension(E::EXT_demote_to_helper_invocation))),
    common(
        word("terminateInvocation", StatementKind::TerminateInvocation, with_extension(E::EXT_terminate_invocation))),
    word("terminateRayEXT", StatementKind::TerminateRay, ray_tracing),
    word("ignoreIntersectionEXT", StatementKind::IgnoreIntersection, ray_tracing),

    word("const", QualifierKind::Const),
    word("in", QualifierKind::In),
    word("out", QualifierKind::Out),
    word("inout", QualifierKind::InOut),
    word("uniform", QualifierKind::Uniform),
    common(word("buffer", QualifierKind::Buffer, {430, 310, {E::ARB_shader_storage_buffer_object}})),
    word("shared", QualifierKind::Shared),
    word("attribute", QualifierKind::Attribute, {140, 0}),
    word("varying", QualifierKind::Varying, {140, 0}),
    word("rayPayloadEXT", QualifierKind::RayPayload, ray_tracing),
    word("rayPayloadInEXT", QualifierKind::RayPayloadIn, ray_tracing),
    word("hitAttributeEXT", QualifierKind::HitAttribute, ray_tracing),
    word("callableDataEXT", QualifierKind::CallableData, ray_tracing),
    word("callableDataInEXT", QualifierKind::CallableDataIn, ray_tracing),
    word("rayPayloadNV", QualifierKind::RayPayload, with_extension(E::NV_ray_tracing)),
    word("rayPayloadInNV", QualifierKind::RayPayloadIn, with_extension(E::NV_ray_tracing)),
    word("hitAttributeNV", QualifierKind::HitAttribute, with_extension(E::NV_ray_tracing)),
    word("callableDataNV", QualifierKind::CallableData, with_extension(E::NV_ray_tracing)),
    word("callableDataInNV", QualifierKind::CallableDataIn, with_extension(E::NV_ray_tracing)),
    word("hitObjectAttributeNV", QualifierKind::HitObjectAttributeNV, with_extension(E::NV_shader_invocation_reorder)),
    word("taskPayloadSharedEXT", QualifierKind::TaskPayloadShared, with_extension(E::EXT_mesh_shader)),
    word("hitObjectAttributeEXT", QualifierKind::HitObjectAttribute, with_extension(E::EXT_shader_invocation_reorder)),
    word("tileImageEXT", QualifierKind::TileImage, with_extension(E::EXT_shader_tile_image)),
    word("centroid", QualifierKind::Centroid),
    common(word("sample", QualifierKind::Sample, {400, 300, {E::ARB_gpu_shader5}})),
    common(word("patch", QualifierKind::Patch, {400, 300, {E::ARB_tessellation_shader}})),
    word("flat", QualifierKind::Flat),
    word("smooth", QualifierKind::Smooth),
    word("noperspective", QualifierKind::NoPerspective, {140, 0, {E::NV_shader_noperspective_interpolation}}),
    word("pervertexEXT", QualifierKind::PerVertex, with_extension(E::EXT_fragment_shader_barycentric)),
    word("pervertexNV", QualifierKind::PerVertex, with_extension(E::NV_fragment_shader_barycentric)),
    word("perprimitiveEXT", QualifierKind::PerPrimitive, with_extension(E::EXT_mesh_shader)),
    word("perprimitiveNV", QualifierKind::PerPrimitive, with_extension(E::NV_mesh_shader)),
    word("taskNV", QualifierKind::PerTask, with_extension(E::NV_mesh_shader)),
    word("highp", QualifierKind::HighP),
    word("mediump", QualifierKind::MediumP),
    word("lowp", QualifierKind::LowP),
    common(word("coherent", QualifierKind::Coherent, memory_qualifiers)),
    word("devicecoherent", QualifierKind::DeviceCoherent, memory_scopes),
    word("queuefamilycoherent", QualifierKind::QueueFamilyCoherent, memory_scopes),
    word("workgroupcoherent", QualifierKind::WorkgroupCoherent, memory_scopes),
    word("subgroupcoherent", QualifierKind::SubgroupCoherent, memory_scopes),
    word("shadercallcoherent", QualifierKind::ShaderCallCoherent, ray_tracing),
    word("nonprivate", QualifierKind::NonPrivate, memory_scopes),
    word("volatile", QualifierKind::Volatile, memory_qualifiers),
    common(word("restrict", QualifierKind::Restrict, memory_qualifiers)),
    common(word("readonly", QualifierKind::ReadOnly, memory_qualifiers)),
    common(word("writeonly", QualifierKind::WriteOnly, memory_qualifiers)),
    common(word("nontemporal", QualifierKind::NonTemporal, with_extension(E::EXT_nontemporal_keyword))),
    word("invariant", QualifierKind::Invariant),
    common(word("precise", QualifierKind::Precise,
                {400, 320, {E::ARB_gpu_shader5, E::EXT_gpu_shader5, E::OES_gpu_shader5}})),
    word("nonuniformEXT", QualifierKind::NonUniform, with_extension(E::EXT_nonuniform_qualifier)),
    word("layout", QualifierKind::Layout),

    word("spirv_by_reference", QualifierKind::SpirvByReference, intrinsics),
    word("spirv_literal", QualifierKind::SpirvLiteral, intrinsics),
    word("spirv_instruction", QualifierKind::SpirvInstruction, intrinsics),
    word("spirv_execution_mode", QualifierKind::SpirvExecutionMode, intrinsics),
    word("spirv_execution_mode_id", QualifierKind::SpirvExecutionModeId, intrinsics),
    word("spirv_storage_class", QualifierKind::SpirvStorageClass, intrinsics),
    word("spirv_decorate", QualifierKind::SpirvDecorate, intrinsics),
    word("spirv_decorate_id", QualifierKind::SpirvDecorateId, intrinsics),
    word("spirv_decorate_string", QualifierKind::SpirvDecorateString, intrinsics),
    common(word("spirv_type", Keyword::SpirvType, intrinsics)),
    common(word("spirv_id", Keyword::SpirvId, intrinsics)),

    word("coopmat", Keyword::GenericType),
    common(word("vector", Keyword::GenericType, with_extension(E::EXT_long_vector))),
    word("fcoopmatNV", Keyword::GenericType),
    word("icoopmatNV", Keyword::GenericType),
    word("ucoopmatNV", Keyword::GenericType),
    word("tensorLayoutNV", Keyword::GenericType),
    word("tensorViewNV", Keyword::GenericType),

    common(word("resource", Keyword::Reserved, {420, 300})),
    common(word("subroutine", Keyword::Reserved, {400, 300})),
};

constexpr char reserved_words[][16] = {
    "active",   "asm",       "cast",    "class",         "common",    "enum",   "extern",    "external",
    "filter",   "fixed",     "fvec2",   "fvec3",         "fvec4",     "goto",   "half",      "hvec2",
    "hvec3",    "hvec4",     "inline",  "input",         "interface", "long",   "namespace", "noinline",
    "output",   "partition", "public",  "sampler3DRect", "short",     "sizeof", "static",    "superp",
    "template", "this",      "typedef", "union",         "unsigned",  "using"};
constexpr auto reserved_row = static_cast<uint8_t>(std::size(keyword_table) - 1);

}  // namespace

Keywords::Keywords(const Names& names, const Dialect& dialect) : table_(keyword_table), rows_(names.size()) {
  for (size_t row = 1; row < std::size(keyword_table); ++row) {
    const KeywordFacts& facts = keyword_table[row];
    const Availability& where = facts.availability;
    if (!facts.is_common_word || dialect.at_least(where.desktop, where.es) ||
        dialect.any_enabled(where.listed_extensions())) {
      rows_[names.find({facts.spelling, facts.length}).index] = static_cast<uint8_t>(row);
    }
  }
  for (const char* spelling : reserved_words) rows_[names.find(spelling).index] = reserved_row;
  rows_[0] = 0;  // where those that the source lacks went
}

}  // namespace sheen::glsl
