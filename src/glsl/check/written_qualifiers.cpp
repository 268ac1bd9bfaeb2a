#include "glsl/check/written_qualifiers.h"

#include "glsl/check/layout_qualifiers.h"
#include "glsl/check/spirv_qualifiers.h"

namespace sheen::glsl {
namespace {

using syntax::QualifierKind;

struct FlagKeyword {
  QualifierKind kind;
  Qualifier flag;
  Availability availability = in_every_version;
};

constexpr auto flag_keywords = [] {
  using enum Extension;
  constexpr Availability memory{420, 310, {ARB_shader_image_load_store, ARB_shader_storage_buffer_object}};
  constexpr Availability scoped = with_extension(KHR_memory_scope_semantics);
  return std::to_array<FlagKeyword>({
      {QualifierKind::Const, Qualifier::Const},
      {QualifierKind::Flat, Qualifier::Flat},
      {QualifierKind::Smooth, Qualifier::Smooth},
      {QualifierKind::Centroid, Qualifier::Centroid},
      {QualifierKind::Invariant, Qualifier::Invariant},
      {QualifierKind::ReadOnly, Qualifier::ReadOnly, memory},
      {QualifierKind::WriteOnly, Qualifier::WriteOnly, memory},
      {QualifierKind::Restrict, Qualifier::Restrict, memory},
      {QualifierKind::Volatile, Qualifier::Volatile, memory},
      {QualifierKind::Coherent, Qualifier::Coherent, memory},
      {QualifierKind::Precise, Qualifier::Precise, {400, 320, {ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5}}},
      {QualifierKind::NoPerspective, Qualifier::NoPerspective, {130, 0, {NV_shader_noperspective_interpolation}}},
      {QualifierKind::Sample, Qualifier::Sample, {400, 320, {ARB_gpu_shader5, OES_shader_multisample_interpolation}}},
      {QualifierKind::Patch, Qualifier::Patch},
      {QualifierKind::PerVertex, Qualifier::PerVertex,
       with_extension(EXT_fragment_shader_barycentric, NV_fragment_shader_barycentric)},
      {QualifierKind::PerPrimitive, Qualifier::PerPrimitive, with_extension(EXT_mesh_shader, NV_mesh_shader)},
      {QualifierKind::PerTask, Qualifier::PerTask, with_extension(NV_mesh_shader)},
      {QualifierKind::DeviceCoherent, Qualifier::DeviceCoherent, scoped},
      {QualifierKind::QueueFamilyCoherent, Qualifier::QueueFamilyCoherent, scoped},
      {QualifierKind::WorkgroupCoherent, Qualifier::WorkgroupCoherent, scoped},
      {QualifierKind::SubgroupCoherent, Qualifier::SubgroupCoherent, scoped},
      {QualifierKind::ShaderCallCoherent, Qualifier::ShaderCallCoherent, with_extension(EXT_ray_tracing)},
      {QualifierKind::NonPrivate, Qualifier::NonPrivate, scoped},
      {QualifierKind::NonTemporal, Qualifier::NonTemporal, with_extension(EXT_nontemporal_keyword)},
      {QualifierKind::NonUniform, Qualifier::NonUniform, with_extension(EXT_nonuniform_qualifier)},
      {QualifierKind::SpirvByReference, Qualifier::SpirvByReference},
      {QualifierKind::SpirvLiteral, Qualifier::SpirvLiteral},
  });
}();

struct StorageKeyword {
  QualifierKind kind;
  Storage storage;
  char name[24];
  StageMask stages;
  Availability availability = in_every_version;
};

constexpr auto storage_keywords = [] {
  using enum Extension;
  using namespace in_stage;
  constexpr Availability rays = with_extension(EXT_ray_tracing, NV_ray_tracing);
  constexpr StageMask tracing = generation | closest_hit | miss;
  return std::to_array<StorageKeyword>({
      {QualifierKind::In, Storage::Input, "in", vertex_processing | fragment | ray_tracing},
      {QualifierKind::Out, Storage::Output, "out", vertex_processing | fragment | mesh},
      {QualifierKind::InOut, Storage::ParameterInOut, "inout", 0},
      {QualifierKind::Uniform, Storage::Uniform, "uniform", any},
      {QualifierKind::Buffer, Storage::Buffer, "buffer", any, {430, 310, {ARB_shader_storage_buffer_object}}},
      {QualifierKind::Shared, Storage::Shared, "shared", workgroups, {430, 310, {ARB_compute_shader}}},
      {QualifierKind::Attribute, Storage::Input, "attribute", vertex},
      {QualifierKind::Varying, Storage::Output, "varying", vertex_processing | fragment},
      {QualifierKind::RayPayload, Storage::RayPayload, "rayPayloadEXT", tracing | any_hit, rays},
      {QualifierKind::RayPayloadIn, Storage::IncomingRayPayload, "rayPayloadInEXT", hit | miss, rays},
      {QualifierKind::HitAttribute, Storage::HitAttribute, "hitAttributeEXT", on_primitive, rays},
      {QualifierKind::CallableData, Storage::CallableData, "callableDataEXT", tracing | callable, rays},
      {QualifierKind::CallableDataIn, Storage::IncomingCallableData, "callableDataInEXT", callable, rays},
      {QualifierKind::TaskPayloadShared, Storage::TaskPayload, "taskPayloadSharedEXT", task | mesh,
       with_extension(EXT_mesh_shader)},
      {QualifierKind::HitObjectAttribute, Storage::HitObjectAttribute, "hitObjectAttributeEXT", tracing,
       with_extension(EXT_shader_invocation_reorder)},
      {QualifierKind::HitObjectAttributeNV, Storage::HitObjectAttributeNV, "hitObjectAttributeNV", tracing,
       with_extension(NV_shader_invocation_reorder)},
      {QualifierKind::TileImage, Storage::TileImage, "tileImageEXT", fragment, with_extension(EXT_shader_tile_image)},
      {QualifierKind::SpirvStorageClass, Storage::Spirv, "spirv_storage_class", any},
  });
}();

template <class Table>
const typename Table::value_type* find_keyword(const Table& table, QualifierKind kind) {
  for (const auto& row : table) {
    if (row.kind == kind) return &row;
  }
  return nullptr;
}

void add_flag_keyword(Checker& checker, WrittenQualifiers& written, const syntax::Qualifier& word,
                      const FlagKeyword& keyword) {
  const std::string_view spelling = checker.names[word.spelling];
  require_word(checker.dialect, keyword.availability, word.location, spelling);
  const auto is_second_of = [&](QualifierSet group) { return group.any(keyword.flag) && written.given.has(group); };
  if (written.given.has(keyword.flag)) {
    checker.messages.error(word.location, "'{}' is given twice", spelling);
  } else if (is_second_of(interpolation_qualifiers)) {
    checker.messages.error(word.location, "'{}' is a second interpolation qualifier", spelling);
  } else if (is_second_of(auxiliary_qualifiers)) {
    checker.messages.error(word.location, "only one of 'centroid', 'sample' and 'patch' may be given");
  } else if (is_second_of(coherence_qualifiers)) {
    checker.messages.error(word.location, "'{}' is a second coherence qualifier", spelling);
  }
  written.given.flags |= keyword.flag;
}

void add_storage_keyword(Checker& checker, WrittenQualifiers& written, const syntax::Qualifier& word, Storage storage) {
  if (word.kind == QualifierKind::Varying && checker.dialect.stage == Stage::Fragment) storage = Storage::Input;
  if (word.kind == QualifierKind::SpirvStorageClass)
    written.given.spirv_storage = check_spirv_storage_class(checker, word);
  if (written.storage_keyword == nullptr) {
    written.storage_keyword = &word;
    written.given.storage = storage;
  } else if ((storage == Storage::Input && written.given.storage == Storage::Output) ||
             (storage == Storage::Output && written.given.storage == Storage::Input)) {
    written.given.storage = Storage::ParameterInOut;
  } else {
    checker.messages.error(word.location, "'{}' is a second storage qualifier, after '{}'",
                           checker.names[word.spelling], checker.names[written.storage_keyword->spelling]);
  }
}

// The place of a qualifier in the fixed order that old versions have; 0 if it may stand anywhere.
int rank_in_order(QualifierKind kind) {
  switch (kind) {
    case QualifierKind::Precise: return 1;
    case QualifierKind::Invariant: return 2;
    case QualifierKind::Flat:
    case QualifierKind::Smooth:
    case QualifierKind::NoPerspective: return 3;
    case QualifierKind::Centroid:
    case QualifierKind::Sample:
    case QualifierKind::Patch: return 4;
    case QualifierKind::Const: return 5;
    case QualifierKind::HighP:
    case QualifierKind::MediumP:
    case QualifierKind::LowP: return 7;
    default: return kind < QualifierKind::Centroid ? 6 : 0;
  }
}

void check_qualifier_order(Checker& checker, syntax::Qualifiers qualifiers) {
  constexpr Availability any_order{420, 310, {Extension::ARB_shading_language_420pack}};
  int last = 0;
  for (const syntax::Qualifier& word : qualifiers) {
    const int rank = rank_in_order(word.kind);
    if (rank == 0) continue;
    if (rank < last) require_available(checker.dialect, any_order, word.location, "this order of qualifiers");
    last = rank;
  }
}

void add_other_keyword(Checker& checker, WrittenQualifiers& written, const syntax::Qualifier& word) {
  switch (word.kind) {
    case QualifierKind::HighP:
    case QualifierKind::MediumP:
    case QualifierKind::LowP:
      if (written.given.precision != Precision::None)
        checker.messages.error(word.location, "'{}' is a second precision qualifier", checker.names[word.spelling]);
      written.given.precision = precision_named(word.kind);
      return;
    case QualifierKind::Layout:
      if (written.first_layout == nullptr) written.first_layout = &word;
      for (const syntax::NamedValue& item : word.layout) read_layout_item(checker, item, written);
      return;
    case QualifierKind::SpirvExecutionMode:
    case QualifierKind::SpirvExecutionModeId: add_spirv_execution_mode(checker, word); return;
    case QualifierKind::SpirvDecorate:
    case QualifierKind::SpirvDecorateId:
    case QualifierKind::SpirvDecorateString: add_spirv_decoration(checker, word, written.given); return;
    default: return;  // spirv_instruction is read with its function
  }
}

}  // namespace

Precision precision_named(syntax::QualifierKind keyword) {
  if (keyword == QualifierKind::HighP) return Precision::High;
  return keyword == QualifierKind::MediumP ? Precision::Medium : Precision::Low;
}

WrittenQualifiers read_qualifiers(Checker& checker, syntax::Qualifiers qualifiers) {
  WrittenQualifiers written{.words = qualifiers};
  for (const syntax::Qualifier& word : qualifiers) {
    if (const FlagKeyword* flag = find_keyword(flag_keywords, word.kind)) {
      add_flag_keyword(checker, written, word, *flag);
    } else if (const StorageKeyword* storage = find_keyword(storage_keywords, word.kind)) {
      add_storage_keyword(checker, written, word, storage->storage);
    } else {
      add_other_keyword(checker, written, word);
    }
  }
  check_qualifier_order(checker, qualifiers);
  return written;
}

void refuse_qualifiers(Checker& checker, const WrittenQualifiers& written, QualifierSet refused,
                       std::string_view place) {
  if (!written.given.has(refused)) return;
  for (const syntax::Qualifier& word : written.words) {
    if (const FlagKeyword* keyword = find_keyword(flag_keywords, word.kind); keyword && refused.any(keyword->flag))
      checker.messages.error(word.location, "'{}' does not apply to {}", checker.names[word.spelling], place);
  }
}

void refuse_storage(Checker& checker, const WrittenQualifiers& written, std::string_view place) {
  if (const syntax::Qualifier* word = written.storage_keyword)
    checker.messages.error(word->location, "'{}' does not apply to {}", checker.names[word->spelling], place);
}

void refuse_layout(Checker& checker, const WrittenQualifiers& written, std::string_view place) {
  if (written.has_object_layout() || !written.shader_layout.empty())
    checker.messages.error(written.first_layout->location, "this layout qualifier does not apply to {}", place);
}

void refuse_shader_layout(Checker& checker, const WrittenQualifiers& written) {
  for (const ShaderLayoutItem& item : written.shader_layout) {
    checker.messages.error(item.location, "'{}' is about the whole shader, and does not apply to this declaration",
                           checker.names[item.name]);
  }
}

void check_global_storage(Checker& checker, const WrittenQualifiers& written) {
  const syntax::Qualifier* word = written.storage_keyword;
  if (word == nullptr) return;
  const Dialect& dialect = checker.dialect;
  const StorageKeyword& keyword = *find_keyword(storage_keywords, word->kind);
  const bool is_old = word->kind == QualifierKind::Attribute || word->kind == QualifierKind::Varying;
  if (written.given.storage == Storage::ParameterInOut) {
    checker.messages.error(word->location, "only a parameter can be 'inout'");
  } else if (written.given.has(Qualifier::PerTask)) {
    if (!includes(in_stage::task | in_stage::mesh, dialect.stage) ||
        written.given.storage != (dialect.stage == Stage::Task ? Storage::Output : Storage::Input))
      checker.messages.error(word->location, "'taskNV' is for a task shader's output or a mesh shader's input");
  } else if (!includes(keyword.stages, dialect.stage)) {
    checker.messages.error(word->location, "{} has no '{}' variables", shader_noun(dialect.stage), keyword.name);
  } else if (is_old && dialect.at_least(420, 300) && !dialect.compatibility) {
    checker.messages.error(word->location, "'{}' is no longer in the language; write '{}'", keyword.name,
                           storage_name(written.given.storage));
  } else {
    require_word(dialect, keyword.availability, word->location, keyword.name);
  }
  if (written.given.has(Qualifier::Const))
    checker.messages.error(word->location, "a variable cannot be both 'const' and '{}'", keyword.name);
}

std::string_view storage_name(Storage storage) {
  if (storage == Storage::PushConstant) return "push_constant";
  if (storage == Storage::ShaderRecord) return "shaderRecordEXT";
  for (const StorageKeyword& keyword : storage_keywords) {
    if (keyword.storage == storage) return keyword.name;
  }
  return "unqualified";
}

}  // namespace sheen::glsl
