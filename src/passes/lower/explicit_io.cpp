// Turns accesses to buffers, push constants, shared memory and physical pointers into accesses at byte offsets. All
// shared variables become one array of words.
#include <algorithm>

#include "analysis/resources.h"
#include "ir/annotations.h"
#include "ir/preamble.h"
#include "passes/edit/declarations.h"
#include "passes/lower/addresses.h"
#include "passes/lower/escapes.h"
#include "passes/lower/lowerings.h"
#include "support/error.h"

namespace sheen {
namespace {

using spv::Capability;

constexpr uint32_t shared_alignment = 16;

bool is_block(const Shader& shader, Id variable) {
  return has_decoration(shader, held_type(shader, variable), spv::Decoration::Block);
}

// Entry points may differ in whether their variables are blocks, and then no one layout serves.
bool can_pool(const Shader& shader, const std::vector<Id>& variables, const Escapes& uses) {
  return (uses.modes & modes::shared) == 0 &&
         std::ranges::any_of(variables, [&](Id id) { return uses.used.get(id); }) &&
         std::ranges::all_of(variables, [&](Id id) { return is_block(shader, id) == is_block(shader, variables[0]); });
}

// Blocks all start at 0. Other variables follow one another, those whose size is known first.
void pool_shared_variables(Shader& shader, AddressLowering& lowering, std::vector<Id> variables) {
  const bool are_blocks = is_block(shader, variables[0]);
  Layout& layout = lowering.layout(are_blocks);
  const auto known_size = [&](Id variable) { return scalar_bits(shader, layout.size(held_type(shader, variable))); };
  std::ranges::stable_partition(variables, [&](Id variable) { return known_size(variable).has_value(); });

  std::vector<Id> offsets;
  Id end = uint_constant(shader, 0);
  for (const Id variable : variables) {
    const Id type = held_type(shader, variable);
    const bool is_wide = known_size(variable).value_or(0) % shared_alignment == 0;
    offsets.push_back(are_blocks ? uint_constant(shader, 0)
                                 : layout.round_up(end, is_wide ? shared_alignment : layout.alignment(type)));
    const Id own_end = layout.compute(Op::IAdd, offsets.back(), layout.size(type));
    if (!are_blocks || known_size(variable) > scalar_bits(shader, end)) {
      end = own_end;
    } else if (!known_size(variable)) {
      end = layout.compute(Op::IAdd, end, own_end);  // a sum bounds the maximum
    }
  }
  const Id words = layout.word_array(end);
  const bool is_zeroed =
      std::ranges::any_of(variables, [&](Id variable) { return !shader[variable].operands().empty(); });
  const Id pool = add_global_variable(shader, Mode::Workgroup, words, is_zeroed ? null_constant(shader, words) : Id{});
  set_name(shader, pool, "shared");

  const Address common{
      .memory = pool, .alignment = shared_alignment, .space = MemorySpace::Shared, .is_declared = are_blocks};
  for (size_t index = 0; index < variables.size(); ++index) {
    Address address = common;
    const std::optional<uint32_t> known = constant_index(shader, offsets[index]);
    address.base = known.value_or(0);
    if (!known) address.offset = offsets[index];
    lowering.add_variable(variables[index], address);
  }
  if (shader.has_capability(Capability::VariablePointers)) lowering.add_mode(Mode::Workgroup, common);
}

bool uses_physical_pointers(const Shader& shader) {
  return std::ranges::any_of(shader.globals, [&](Id id) {
    return is_pointer(shader, id) && mode_of_type(shader, id) == Mode::PhysicalStorageBuffer;
  });
}

}  // namespace

bool lower_explicit_io(PassContext& context, const LoweringOptions::ExplicitIo& options) {
  Shader& shader = context.shader;
  if (!std::has_single_bit(options.buffer_alignment))
    fail("the alignment of buffers must be a power of two, not {}", options.buffer_alignment);
  AddressLowering lowering(shader);
  for (const Id variable :
       global_variables(shader, options.modes & (modes::uniform | modes::storage | modes::push_constant))) {
    if (shader.op(without_array_levels(shader, held_type(shader, variable))) != Op::TypeStruct) continue;
    const Modes mode = mode_bit(shader, variable);
    Address address{.memory = variable,
                    .alignment = options.buffer_alignment,
                    .space = MemorySpace::PushConstant,
                    .is_declared = true};
    address.before_descriptor = mode != modes::push_constant;
    if (address.before_descriptor) address.space = mode == modes::uniform ? MemorySpace::Uniform : MemorySpace::Storage;
    lowering.add_variable(variable, address);
  }
  if ((options.modes & modes::physical) != 0 && uses_physical_pointers(shader))
    lowering.add_mode(Mode::PhysicalStorageBuffer, {.space = MemorySpace::Global, .is_declared = true});

  std::vector<Id> shared = global_variables(shader, options.modes & modes::shared);
  if (!shared.empty() || has_variable_pointers(shader)) {
    const Escapes uses(shader);
    // The variable behind such a pointer may be coherent.
    const Address any_buffer{
        .space = MemorySpace::Storage, .qualifiers = MemoryQualifier::Coherent, .is_declared = true};
    if (has_variable_pointers(shader) && (options.modes & ~uses.modes & modes::storage) != 0)
      lowering.add_mode(Mode::StorageBuffer, any_buffer);
    if (!can_pool(shader, shared, uses)) shared.clear();
  }
  if (!shared.empty()) pool_shared_variables(shader, lowering, shared);

  bool progress = !shared.empty();
  for (const Id function : shader.functions) progress |= lowering.run(function);
  for (const Id variable : shared) shader.remove(variable);
  return progress;
}

}  // namespace sheen
