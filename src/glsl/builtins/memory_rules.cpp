// The rules of functions that reach memory: textures, images, atomics and barriers.
#include <bit>

#include "glsl/builtins/call.h"
#include "glsl/check/access.h"
#include "glsl/check/checker.h"
#include "glsl/check/nodes.h"

namespace sheen::glsl {
namespace {

template <class... Masks>
constexpr uint32_t semantics_bits(Masks... masks) {
  return (static_cast<uint32_t>(masks) | ...);
}

void check_memory_qualifiers(Checker& checker, const BuiltinCall& call, bool reads, bool writes) {
  const Expression& memory = call.argument(0);
  const QualifierSet qualifiers = access_qualifiers(memory);
  if (reads && qualifiers.any(Qualifier::WriteOnly))
    checker.messages.error(memory.location, "'{}' cannot read what is 'writeonly'", call.name());
  if (writes && is_read_only(memory))
    checker.messages.error(memory.location, "'{}' cannot write what is 'readonly'", call.name());
}

void check_texel_offset(Checker& checker, const BuiltinCall& call) {
  using enum Extension;
  const Expression& offset = call.argument(Role::Offset);
  if (!offset.is_constant_expression()) {
    constexpr std::string_view what = "a texel offset that is not constant";
    if (call.form() == Form::Gather) {
      checker.dialect.require(offset.location, 400, 320, {ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5}, what);
    } else {
      checker.dialect.require(offset.location, {EXT_texture_offset_non_const}, what);
    }
  }
  if (!offset.is_constant() || call.form() == Form::Gather) return;
  const int32_t lowest = checker.limits["MinProgramTexelOffset"];
  const int32_t highest = checker.limits["MaxProgramTexelOffset"];
  const auto is_outside = [&](Component one) { return one.integer() < lowest || one.integer() > highest; };
  if (std::ranges::any_of(offset.components(), is_outside))
    checker.messages.error(offset.location, "a texel offset must be from {} to {}", lowest, highest);
}

std::pair<spv::ImageFormat, std::string_view> format_for_atomics(Base base) {
  switch (base) {
    case Base::Int: return {spv::ImageFormat::R32i, "r32i"};
    case Base::Uint: return {spv::ImageFormat::R32ui, "r32ui"};
    case Base::Int64: return {spv::ImageFormat::R64i, "r64i"};
    case Base::Uint64: return {spv::ImageFormat::R64ui, "r64ui"};
    default: return {spv::ImageFormat::R32f, "r32f"};
  }
}

void check_atomic_target(Checker& checker, const BuiltinCall& call) {
  const Expression& memory = call.argument(0);
  if (memory.type->is_opaque()) {
    const auto [format, spelling] = format_for_atomics(memory.type->base);
    if (memory.type->image.format != format)
      checker.messages.error(memory.location, "'{}' needs an image with layout({})", call.name(), spelling);
    return;
  }
  const Storage storage = storage_of(memory);
  if (storage != Storage::Buffer && storage != Storage::Shared && storage != Storage::TaskPayload &&
      storage != Storage::Spirv) {
    checker.messages.error(memory.location, "'{}' works only on buffers and shared variables", call.name());
  }
  if (storage == Storage::TaskPayload && call.op() != Op::AtomicLoad) check_writable(checker, memory, "change");
  if (is_integer(memory.type->base) && bit_width(memory.type->base) == 64 && !call.has(Role::Scope)) {
    checker.dialect.require(call.node.location, {Extension::EXT_shader_atomic_int64, Extension::NV_shader_atomic_int64},
                            "an atomic operation on a 64-bit integer");
  }
}

// Empty if nothing is wrong.
std::string_view fault_in_semantics(Op op, uint32_t storage, uint32_t semantics, bool is_unequal) {
  using enum spv::MemorySemanticsMask;
  const auto has = [&](auto... masks) { return (semantics & semantics_bits(masks...)) != 0; };
  const uint32_t order = semantics & semantics_bits(Acquire, Release, AcquireRelease);
  const bool is_barrier = op == Op::MemoryBarrier || op == Op::ControlBarrier || op == Op::ControlBarrierArriveINTEL ||
                          op == Op::ControlBarrierWaitINTEL;
  if ((semantics & ~semantics_bits(Acquire, Release, AcquireRelease, MakeAvailable, MakeVisible, Volatile)) != 0)
    return "takes only gl_Semantics... constants as its semantics";
  if ((storage & ~semantics_bits(UniformMemory, WorkgroupMemory, ImageMemory, OutputMemory)) != 0)
    return "takes only gl_StorageSemantics... constants as its storage";
  if (std::popcount(order) > 1) return "takes only one of gl_SemanticsAcquire, ...Release and ...AcquireRelease";
  if (has(Acquire, AcquireRelease) && (op == Op::AtomicStore || op == Op::ControlBarrierArriveINTEL))
    return "cannot acquire";
  if (has(Release, AcquireRelease) && (op == Op::AtomicLoad || op == Op::ControlBarrierWaitINTEL))
    return "cannot release";
  if (has(Release, AcquireRelease) && is_unequal) return "cannot release when the values are unequal";
  if (order == 0 && op == Op::MemoryBarrier) return "must acquire or release";
  if (order != 0 && storage == 0) return "needs a gl_StorageSemantics... constant to acquire or release";
  if (order == 0 && storage != 0) return "must acquire or release the storage that it names";
  if (has(MakeAvailable) && !has(Release, AcquireRelease)) return "must release to use gl_SemanticsMakeAvailable";
  if (has(MakeVisible) && !has(Acquire, AcquireRelease)) return "must acquire to use gl_SemanticsMakeVisible";
  if (has(Volatile) && is_barrier) return "cannot use gl_SemanticsVolatile";
  return {};
}

}  // namespace

void check_texture_rules(Checker& checker, const BuiltinCall& call) {
  if (call.has(Role::Offset)) check_texel_offset(checker, call);
  if (call.number(Role::Component) > 3)
    checker.messages.error(call.argument(Role::Component).location, "the component to gather must be from 0 to 3");
  if (call.argument(0).type->kind == TypeKind::Image)
    check_memory_qualifiers(checker, call, call.op() != Op::ImageWrite, call.op() == Op::ImageWrite);
}

void check_atomic_rules(Checker& checker, const BuiltinCall& call) {
  check_atomic_target(checker, call);
  // Shaders update `writeonly` buffers atomically, and glslang lets them.
  check_memory_qualifiers(checker, call, call.op() == Op::AtomicLoad, call.op() != Op::AtomicLoad);
  if (!call.has(Role::Scope)) return;
  checker.dialect.require(call.node.location, {Extension::KHR_memory_scope_semantics},
                          formatted("'{}' with a scope", call.name()));
  check_memory_semantics(checker, call);
}

void check_memory_semantics(Checker& checker, const BuiltinCall& call) {
  using enum spv::MemorySemanticsMask;
  const uint32_t storage = call.number(Role::Storage);
  const uint32_t semantics = call.number(Role::Semantics);
  const uint32_t unequal_storage = call.number(Role::UnequalStorage);
  const uint32_t unequal = call.number(Role::UnequalSemantics);
  std::string_view fault = fault_in_semantics(call.op(), storage, semantics, false);
  if (fault.empty() && call.has(Role::UnequalSemantics)) {
    fault = fault_in_semantics(call.op(), unequal_storage, unequal, true);
    if (((semantics ^ unequal) & semantics_bits(Volatile)) != 0)
      fault = "must use gl_SemanticsVolatile in both semantics or in neither";
  }
  if (std::max(call.number(Role::Scope), call.number(Role::Execution)) >
      static_cast<uint32_t>(spv::Scope::ShaderCallKHR))
    fault = "takes only gl_Scope... constants as scopes";
  if (!fault.empty()) checker.messages.error(call.node.location, "'{}' {}", call.name(), fault);

  // Only the Vulkan memory model has these.
  const uint32_t all = storage | semantics | unequal_storage | unequal;
  if ((all & semantics_bits(MakeAvailable, MakeVisible, Volatile, OutputMemory)) != 0 ||
      call.number(Role::Scope) == static_cast<uint32_t>(spv::Scope::QueueFamily)) {
    checker.modes.vulkan_memory_model = true;
  }
}

}  // namespace sheen::glsl
