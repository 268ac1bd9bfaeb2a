#pragma once

#include <map>
#include <optional>
#include <set>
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
  std::vector<Pending> decorations_;             // all that a group could hold
  size_t sorted_ = 0;                            // how many of those are in `by_target_`
  std::multimap<uint32_t, uint32_t> by_target_;  // their offsets
  SideTable<uint16_t> counts_;                   // of annotations, by target
  size_t applied_ = 0;                           // decorations that groups have given out
  std::set<std::vector<uint32_t>> attached_;     // kept only if they have given out any
};

}  // namespace sheen
