#pragma once

#include <optional>
#include <vector>

#include "spirv/decoder.h"

namespace sheen {

// Names and decorations come before their targets. This notes what they mean for each id at once, and attaches the rest
// when the targets exist.
class AnnotationReader {
 public:
  explicit AnnotationReader(Decoder& decoder) : decoder_(decoder) {}

  void note(const RawInst& raw);
  void attach_all();

 private:
  struct Pending {
    uint32_t offset;
    uint32_t target;
    std::optional<uint32_t> member;  // when a group puts a plain decoration on a member
  };

  void note_decoration(const RawInst& raw, uint32_t target);
  void apply_group(const RawInst& raw);
  void attach(const Pending& pending);

  Decoder& decoder_;
  std::vector<Pending> pending_;
  std::vector<Pending> decorations_;  // all that a group could hold
  bool has_groups_ = false;
};

}  // namespace sheen
