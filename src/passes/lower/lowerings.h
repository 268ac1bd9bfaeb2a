// The lowerings (docs/reference/lowering.md). Each file of this folder says what its pass does;
// passes/manager/pass_table.cpp names them.
#pragma once

#include "analysis/interface.h"
#include "analysis/memory.h"
#include "passes/edit/pass_context.h"
#include "sheen/lowering.h"

namespace sheen {

bool lower_var_copies(PassContext& context, Id function);
bool lower_large_values(PassContext& context, Id function);
bool lower_indirect_derefs(PassContext& context, Id function, const LoweringOptions::IndirectDerefs& options);
bool lower_scratch(PassContext& context, const LoweringOptions::Scratch& options);
bool shrink_stores(PassContext& context, Id function);

bool lower_io_types(PassContext& context);
bool lower_io_to_temporaries(PassContext& context, const LoweringOptions::IoToTemporaries& options);
bool lower_io(PassContext& context, const LoweringOptions::Io& options);
bool lower_system_values(PassContext& context, const LoweringOptions::SystemValues& options);

bool lower_explicit_io(PassContext& context, const LoweringOptions::ExplicitIo& options);
bool lower_bounds_checks(PassContext& context, Id function, const LoweringOptions::BoundsChecks& options);
bool lower_buffer_addresses(PassContext& context, Id function, const LoweringOptions::BufferAddresses& options);
bool lower_access_sizes(PassContext& context, Id function, const LoweringOptions::AccessSizes& options);
bool merge_accesses(PassContext& context, Id function, const LoweringOptions::MergeAccesses& options);

bool lower_textures(PassContext& context, const LoweringOptions::Textures& options);
bool lower_input_attachments(PassContext& context, const LoweringOptions::InputAttachments& options);
bool lower_non_uniform(PassContext& context, Id function, const LoweringOptions::NonUniform& options);
bool lower_subgroups(PassContext& context, const LoweringOptions::Subgroups& options);
bool zero_shared(PassContext& context);
bool lower_shared_initializers(PassContext& context);

bool lower_matrices(PassContext& context, Id function);
bool lower_std450(PassContext& context, Id function);
bool allow_small_arithmetic(PassContext& context);
bool scalarize_params(PassContext& context, Id function);
bool scalarize(PassContext& context, Id function, const LoweringOptions::Scalarize& options);
bool lower_bit_sizes(PassContext& context, Id function, const LoweringOptions::BitSizes& options);
bool lower_division(PassContext& context, Id function);
bool lower_int64(PassContext& context, Id function);
bool late_algebra(PassContext& context, Id function, const LoweringOptions::LateAlgebra& options);

bool relax_float_ops(PassContext& context, Id function);
bool convert_relaxed_to_half(PassContext& context);
bool clamp_indices(PassContext& context, Id function);

bool convert_from_ssa(PassContext& context, Id function);
bool lower_regs_to_ssa(PassContext& context, Id function);

// Replaces an access through `path` with a binary search for the value, below `count`, of the index at `level`.
void search_index(Shader& shader, Id access, DerefPath path, size_t level, uint32_t count);

// Computes the derivatives of a sample with an implicit level of detail before it, so that it can go into a branch.
void make_gradients_explicit(Shader& shader, Id sample);

// Lowers the accesses to the inputs and outputs that have this kind of place.
bool lower_interface_accesses(Shader& shader, Modes chosen, InterfacePlace::Kind kind);

}  // namespace sheen
