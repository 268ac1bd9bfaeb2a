// What all parts of the reader share: the meaning of each SPIR-V id, and the decoding of operands.
#pragma once

#include "ir/shader.h"
#include "spirv/binary.h"

namespace sheen {

enum class IdKind : uint8_t {
  Undefined,
  Foreseen,  // an instruction of a function defines it, but is unreachable or has not been translated yet
  Defined,
  Label,
  GlslSet,
  DebugSet,
  OlderDebugSet,
  NonSemanticSet,  // any other
  IgnoredSet,      // debug information that is dropped
  Ignored
};

inline bool is_debug_set(IdKind kind) {
  return kind == IdKind::DebugSet || kind == IdKind::OlderDebugSet || kind == IdKind::IgnoredSet;
}

struct IdEntry {
  Id id;
  uint32_t index = 0;  // a label's block in the Cfg; the depth of a local value's `block`
  Id block;            // where a local value was defined
  Flags flags;         // from its decorations
  IdKind kind = IdKind::Undefined;
  bool decorated : 1 = false;  // beyond what `flags` holds
  bool wide : 1 = false;       // a 64-bit integer, which changes how a switch on it is encoded
  bool is_type : 1 = false;
  bool is_wide_type : 1 = false;
  bool imported : 1 = false;  // its linkage is Import
  bool is_alias : 1 = false;  // it stands for a value that has another SPIR-V id
};

// An instruction with its operands sorted into ids and literals. The ids are still SPIR-V's.
struct Decoded {
  Op op;
  uint32_t type = 0;
  uint32_t result = 0;
  std::span<const uint32_t> ids;
  std::span<const uint32_t> literals;
};

class Decoder {
 public:
  Decoder(Binary& module, Shader& target) : binary(module), shader(target) {}

  Binary& binary;
  Shader& shader;

  [[gnu::always_inline]] IdEntry& entry(uint32_t id) {
    if (id == 0 || id >= binary.id_bound()) report_out_of_bound(id);
    return entries_[Id{id}];
  }
  const IdEntry& defined_entry(uint32_t id) {
    const IdEntry& found = entries_.get(Id{id});
    if (!found.id) report_undefined(id);
    return found;
  }
  Id lookup(uint32_t id) { return defined_entry(id).id; }
  Id lookup_type(uint32_t id) { return type_entry(id).id; }
  IdEntry& define(uint32_t id, IdKind kind, Id meaning = {});
  // The same for what is no type. The caller fills in its meaning.
  IdEntry& claim(uint32_t id, IdKind kind) {
    IdEntry& claimed = entry(id);
    if (claimed.kind > IdKind::Foreseen) report_defined_twice(id);
    claimed.kind = kind;
    return claimed;
  }
  // Notes the result of an instruction in a function, ahead of its translation.
  void foresee(const RawInst& raw) {
    if (!op_info(raw.op).has_type) return;
    const bool wide = type_entry(raw.word(0)).is_wide_type;
    claim(raw.word(1), IdKind::Foreseen).wide = wide;
  }

  // Flattens the extended sets that Op includes. The result's lists last until the next call.
  Decoded decode(const RawInst& raw);
  // An instruction that is in no list, with all its ids looked up.
  Id create(const Decoded& decoded);
  // Whether this is an ExtInst that has no op of its own, from a set of this kind.
  bool is_of_set(const Decoded& decoded, IdKind kind) {
    return is_ext_inst(decoded.op) && entry(decoded.ids[0]).kind == kind;
  }
  // Whether this is a line or debug information, which may also stand between a function's blocks.
  bool is_debug(const RawInst& raw) {
    return raw.op == Op::Line || raw.op == Op::NoLine || (is_ext_inst(raw.op) && is_debug_set(entry(raw.word(2)).kind));
  }

 private:
  const IdEntry& type_entry(uint32_t id) {
    const IdEntry& found = entries_.get(Id{id});
    if (!found.is_type) report_not_a_type(id);
    return found;
  }
  [[noreturn]] void report_out_of_bound(uint32_t id) const;
  [[noreturn]] void report_undefined(uint32_t id);
  [[noreturn]] void report_not_a_type(uint32_t id);
  [[noreturn]] static void report_defined_twice(uint32_t id);
  std::span<const uint32_t> flatten(Decoded& decoded, std::span<const uint32_t> operands);
  void sort_operands(Decoded& decoded, std::span<const uint32_t> operands);

  SideTable<IdEntry> entries_;
  SmallVector<uint32_t> ids_;
  SmallVector<uint32_t> literals_;
};

}  // namespace sheen
