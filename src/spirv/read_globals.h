#pragma once

#include <vector>

#include "ir/check/nesting.h"
#include "spirv/decoder.h"
#include "spirv/read_extended.h"

namespace sheen {

[[noreturn]] void reject_opencl();

// Translates strings, types, constants and variables, and hands on imports and extended instructions.
class GlobalReader {
 public:
  GlobalReader(Decoder& decoder, ExtendedReader& extended)
      : decoder_(decoder), shader_(decoder.shader), extended_(extended) {}

  void read(const RawInst& raw);
  // Checks that every forward pointer was completed.
  void finish();
  // The line that applies to the next declaration.
  Location location() const { return location_; }
  void forget_location() { location_ = Location::None; }

 private:
  struct Unfinished {
    Id id;
    uint32_t offset;
  };

  void read_forward_pointer(const RawInst& raw);
  void complete_forward_pointer(Id pointer, const Decoded& decoded);
  void read_declaration(const Decoded& decoded);

  Decoder& decoder_;
  Shader& shader_;
  ExtendedReader& extended_;
  Location location_ = Location::None;
  std::vector<Unfinished> forward_pointers_;
  SideTable<bool> incomplete_;
  TypeNesting nesting_;
};

}  // namespace sheen
