#pragma once

#include <vector>

#include "ir/check_nesting.h"
#include "spirv/decoder.h"
#include "spirv/reader.h"

namespace sheen {

[[noreturn]] void reject_opencl();

// Translates imports, strings, types, constants, variables and module-level extended instructions.
class GlobalReader {
 public:
  GlobalReader(Decoder& decoder, const ReadOptions& options)
      : decoder_(decoder), shader_(decoder.shader), options_(options) {}

  void read(const RawInst& raw);
  // Resolves forward references, once the functions are declared.
  void finish();
  // The line that applies to the next declaration.
  Location location() const { return location_; }
  void forget_location() { location_ = Location::None; }

 private:
  struct Unfinished {
    Id id;
    uint32_t offset;
  };

  void read_import(const Decoded& decoded);
  void read_forward_pointer(const RawInst& raw);
  void complete_forward_pointer(Id pointer, const Decoded& decoded);
  void read_extended(const RawInst& raw, const Decoded& decoded);
  void read_declaration(const Decoded& decoded);

  Decoder& decoder_;
  Shader& shader_;
  ReadOptions options_;
  Location location_ = Location::None;
  std::vector<Unfinished> forward_pointers_;
  std::vector<Unfinished> extended_;
  SideTable<bool> incomplete_;
  TypeNesting nesting_;
};

}  // namespace sheen
