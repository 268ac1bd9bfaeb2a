#pragma once

#include <vector>

#include "spirv/decoder.h"
#include "spirv/reader.h"

namespace sheen {

// Translates imports, and the extended instructions outside functions: debug information and other non-semantic ones.
class ExtendedReader {
 public:
  ExtendedReader(Decoder& decoder, const ReadOptions& options)
      : decoder_(decoder), shader_(decoder.shader), strips_debug_(options.strip_debug) {}

  void read_import(const Decoded& decoded);
  // Leaves the operands open, since they may be any id of the module.
  void declare(const RawInst& raw, const Decoded& decoded);
  // Once the globals and functions are declared.
  void resolve();
  // Once the functions have their bodies.
  void finish();

 private:
  struct Declared {
    Id id;
    uint32_t offset;
  };
  struct Reference {
    uint32_t target;
    uint32_t offset;
  };
  struct Definition {
    Id description;
    Id function;
  };

  IdKind kind_of_set(std::string_view name) const;
  Id operand_for(uint32_t id, uint32_t offset);
  SmallVector<Id> older_operands(const Declared& declared, Words words);

  Decoder& decoder_;
  Shader& shader_;
  bool strips_debug_;
  bool has_newer_set_ = false;
  bool has_older_set_ = false;
  std::vector<Declared> declared_;
  std::vector<Reference> lost_;  // to what no global can name in the IR, such as a label or a local value
  std::vector<Definition> definitions_;
};

}  // namespace sheen
