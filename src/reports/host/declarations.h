// What a host program needs of a shader, in terms that C, C++ and Rust share. Every name is valid and distinct.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace sheen {

struct HostType {
  enum class Kind : uint8_t { Unsigned, Signed, Float, Struct };

  Kind kind = Kind::Unsigned;
  uint32_t alignment = 1;         // for a number, also its size
  std::string name;               // of a struct
  std::vector<uint64_t> lengths;  // of arrays, outermost first
  uint64_t size = 1;              // with the arrays

  auto operator<=>(const HostType&) const = default;
};

struct HostField {
  std::string name;
  HostType type;
  uint64_t offset = 0;
  std::string comment;
  bool is_padding = false;

  auto operator<=>(const HostField&) const = default;
};

// Its fields leave no gap.
struct HostStruct {
  std::string name;
  std::vector<HostField> fields;
  uint64_t size = 0;
  uint32_t packing = 0;  // the alignment to impose, if that of its fields would move something
};

// The elements of an array whose length is chosen at run time.
struct HostElement {
  std::string name;
  HostType type;
  std::string comment;
};

struct HostConstant {
  std::string name;
  uint64_t value = 0;
  std::string comment;
};

struct HostDeclarations {
  std::string name;
  std::vector<HostStruct> structs;  // each after those that it holds
  std::vector<HostElement> elements;
  std::vector<HostConstant> constants;
};

}  // namespace sheen
