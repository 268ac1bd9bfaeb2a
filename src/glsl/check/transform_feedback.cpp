#include "glsl/check/transform_feedback.h"

#include <algorithm>

#include "glsl/check/block_layout.h"
#include "support/bits.h"

namespace sheen::glsl {
namespace {

// It is the scalar layout, with padding at the end of structs.
Footprint captured_footprint(const Type* type) {
  const Footprint packed = footprint(type, {Packing::Scalar});
  return {aligned_to(packed.size, packed.alignment), packed.alignment};
}

void capture_range(Checker& checker, uint32_t number, uint32_t offset, const Type* type, Location location) {
  FeedbackBuffer& buffer = checker.declared.feedback[number];
  const Footprint part = captured_footprint(type);
  const uint64_t end = offset + part.size;
  const auto after = buffer.captured.lower_bound(end);
  if (type->is_unsized_array()) {
    checker.messages.error(location, "an array needs a size to be captured");
  } else if (offset % part.alignment != 0) {
    checker.messages.error(location, "'xfb_offset' is {}, and must be a multiple of {}", offset, part.alignment);
  } else if (after != buffer.captured.begin() && std::prev(after)->second > offset) {
    checker.messages.error(location, "this output overlaps another at offset {} of buffer {}", offset, number);
  }
  buffer.captured[offset] = end;
  buffer.end = std::max(buffer.end, end);
  buffer.alignment = std::max(buffer.alignment, part.alignment);
  if (!buffer.location) buffer.location = location;
}

}  // namespace

void set_feedback_stride(Checker& checker, uint32_t buffer, uint32_t stride, Location location) {
  FeedbackBuffer& known = checker.declared.feedback[buffer];
  if (known.stride && *known.stride != stride)
    checker.messages.error(location, "the stride of buffer {} is already {}", buffer, *known.stride);
  known.stride = stride;
  known.location = location;
}

void add_to_transform_feedback(Checker& checker, Variable& output) {
  if (!checker.modes.transform_feedback || output.storage() != Storage::Output) return;
  LayoutQualifiers& layout = output.qualifiers.layout;
  const uint32_t buffer = layout.xfb_buffer.value_or(0);
  if (static_cast<int64_t>(buffer) >= checker.limits["MaxTransformFeedbackBuffers"])
    checker.messages.error(output.location, "'xfb_buffer' is {}, which is beyond gl_MaxTransformFeedbackBuffers",
                           buffer);
  if (layout.xfb_stride) set_feedback_stride(checker, buffer, *layout.xfb_stride, output.location);
  const Type* block = without_arrays(output.type);
  if (!block->is_block()) {
    if (layout.xfb_offset) capture_range(checker, buffer, *layout.xfb_offset, output.type, output.location);
    return;
  }
  const LayoutValue start = std::exchange(layout.xfb_offset, {});
  uint64_t next = start.value_or(0);
  for (Member& member : block->members()) {
    LayoutQualifiers& own = member.qualifiers.layout;
    const Footprint part = captured_footprint(member.type);
    if (own.xfb_stride) set_feedback_stride(checker, buffer, *own.xfb_stride, member.location);
    if (start && !own.xfb_offset)
      own.xfb_offset = static_cast<uint32_t>(std::min<uint64_t>(aligned_to(next, part.alignment), INT32_MAX));
    if (!own.xfb_offset) continue;
    capture_range(checker, buffer, *own.xfb_offset, member.type, member.location);
    next = *own.xfb_offset + part.size;
  }
}

void finish_transform_feedback(Checker& checker) {
  for (auto& [number, buffer] : checker.declared.feedback) {
    const uint64_t needed = aligned_to(buffer.end, buffer.alignment);
    const uint64_t stride = buffer.stride ? *buffer.stride : needed;
    if (stride < needed || stride % buffer.alignment != 0) {
      checker.messages.error(buffer.location, "the stride of buffer {} must be a multiple of {}, and at least {}",
                             number, buffer.alignment, needed);
    } else if (static_cast<int64_t>(stride) >
               int64_t{4} * checker.limits["MaxTransformFeedbackInterleavedComponents"]) {
      checker.messages.error(buffer.location,
                             "the stride of buffer {} is beyond gl_MaxTransformFeedbackInterleavedComponents", number);
    }
    buffer.stride = static_cast<uint32_t>(stride);
  }
}

}  // namespace sheen::glsl
