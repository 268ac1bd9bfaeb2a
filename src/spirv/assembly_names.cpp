#include "spirv/assembly_names.h"

#include <algorithm>
#include <bit>

#include <spirv/unified1/spirv.hpp11>

#include "ir/strings.h"
#include "support/format.h"

namespace sheen {
namespace {

using NumberKind = text::NumberType::Kind;

std::string_view enumerant_or_nothing(OperandKind kind, uint32_t value) {
  const Enumerant* const found = find_enumerant(kind, value);
  return found != nullptr ? enumerant_name(*found) : "";
}

std::string number_type_name(text::NumberType type) {
  if (type.is_float()) {
    if (type.kind == NumberKind::EncodedFloat) return formatted("encoded_fp{}", type.width);
    return type.width == 16 ? "half" : type.width == 32 ? "float" : "double";
  }
  const char* const size = type.width == 8 ? "char" : type.width == 16 ? "short" : type.width == 32 ? "int" : "long";
  return formatted("{}{}", type.kind == NumberKind::Unsigned ? "u" : "", size);
}

// Assemblers disagree on the decimal forms of halves and subnormals, and have none for infinities and NaNs.
std::string assembly_float(uint32_t width, uint64_t bits) {
  const int fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
  const int bias = width == 16 ? 15 : width == 32 ? 127 : 1023;
  const uint64_t one = uint64_t{1} << fraction_bits;
  uint64_t fraction = bits & (one - 1);
  int exponent = static_cast<int>(bits >> fraction_bits & (2 * bias + 1)) - bias;
  const char* const sign = (bits >> (width - 1) & 1) != 0 ? "-" : "";
  if (exponent == -bias && fraction == 0) return formatted("{}{}", sign, width == 16 ? "0x0p+0" : "0");
  if (exponent > -bias && exponent <= bias) {
    if (width == 32) return formatted("{:.9g}", std::bit_cast<float>(static_cast<uint32_t>(bits)));
    if (width == 64) return formatted("{:.17g}", std::bit_cast<double>(bits));
  }
  if (exponent == -bias) {
    for (++exponent; fraction < one; --exponent) fraction <<= 1;
    fraction -= one;
  }
  const int digits = (fraction_bits + 3) / 4;
  std::string rest = formatted(".{:0{}x}", fraction << (4 * digits - fraction_bits), digits);
  rest.erase(rest.find_last_not_of(".0") + 1);
  return formatted("{}0x1{}p{:+}", sign, rest, exponent);
}

}  // namespace

std::string assembly_number(text::NumberType type, Words words) {
  const bool is_plain = type.kind != NumberKind::EncodedFloat && words.size() == (type.width + 31) / 32;
  if (!is_plain) {
    std::string raw;
    for (const uint32_t word : words) raw += formatted("{}!{:#x}", raw.empty() ? "" : " ", word);
    return raw;
  }
  const uint64_t bits =
      (words.size() == 2 ? uint64_t{words[1]} << 32 | words[0] : words[0]) & ~uint64_t{0} >> (64 - type.width);
  return type.is_float() ? assembly_float(type.width, bits) : text::print_number(type, bits);
}

void AssemblyNames::learn(const RawInst& inst) {
  learn_number_type(inst);
  if (inst.op == Op::Name) {
    const uint32_t id = inst.word(0);
    const std::string_view name = string_in(inst.words.subspan(1));
    suggest(id, std::string(name.empty() ? "_" : name));
  } else if (inst.op == Op::Decorate && inst.word(1) == static_cast<uint32_t>(spv::Decoration::BuiltIn)) {
    suggest(inst.word(0), formatted("gl_{}", enumerant_or_nothing(OperandKind::BuiltIn, inst.word(2))));
  } else if (std::string name = name_for_result(inst); !name.empty()) {
    suggest(inst.word(op_info(inst.op).has_type ? 1 : 0), std::move(name));
  }
}

void AssemblyNames::learn_number_type(const RawInst& inst) {
  if (inst.op == Op::TypeInt && inst.word(1) >= 1 && inst.word(1) <= 64) {
    number_types_[inst.word(0)] = {inst.word(2) != 0 ? NumberKind::Signed : NumberKind::Unsigned, inst.word(1)};
  } else if (inst.op == Op::TypeFloat) {
    const uint32_t width = inst.word(1);
    const bool is_ieee = inst.words.size() == 2 && (width == 16 || width == 32 || width == 64);
    number_types_[inst.word(0)] = {is_ieee ? NumberKind::Float : NumberKind::EncodedFloat, width};
  } else if (op_info(inst.op).has_type) {
    const text::NumberType type = number_type_of(inst.word(0));
    number_types_[inst.word(1)] = type;
  }
}

std::string AssemblyNames::name_for_result(const RawInst& inst) const {
  const auto name = [&](size_t index) { return name_of(inst.word(index)); };
  switch (inst.op) {
    case Op::TypeVoid: return "void";
    case Op::TypeBool: return "bool";
    case Op::TypeInt:
    case Op::TypeFloat: return number_type_name(number_type_of(inst.word(0)));
    case Op::TypeVector: return formatted("v{}{}", inst.word(2), name(1));
    case Op::TypeMatrix: return formatted("mat{}{}", inst.word(2), name(1));
    case Op::TypeArray: return formatted("_arr_{}_{}", name(1), name(2));
    case Op::TypeRuntimeArray: return formatted("_runtimearr_{}", name(1));
    case Op::TypeStruct: return formatted("_struct_{}", inst.word(0));
    case Op::TypePointer:
      return formatted("_ptr_{}_{}", enumerant_or_nothing(OperandKind::StorageClass, inst.word(1)), name(2));
    case Op::ConstantTrue: return "true";
    case Op::ConstantFalse: return "false";
    case Op::Constant: {
      std::string value = assembly_number(number_type_of(inst.word(0)), inst.words.subspan(2));
      std::ranges::replace(value, '-', 'n');
      return formatted("{}_{}", name(0), value);
    }
    default: return "";
  }
}

void AssemblyNames::suggest(uint32_t id, std::string name) {
  constexpr size_t longest_name = 256;  // the names of nested types hold each other
  if (names_.contains(id)) return;
  name.resize(std::min(name.size(), longest_name));
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  for (char& letter : name) {
    if (!is_digit(letter) && ((letter | 0x20) < 'a' || (letter | 0x20) > 'z')) letter = '_';
  }
  if (std::ranges::all_of(name, is_digit)) name.insert(name.begin(), '_');  // it would stand for another id
  std::string unique = name;
  while (!next_suffixes_.try_emplace(unique, 0).second) unique = formatted("{}_{}", name, next_suffixes_[name]++);
  names_[id] = std::move(unique);
}

std::string AssemblyNames::name_of(uint32_t id) const {
  const auto found = names_.find(id);
  return found != names_.end() ? found->second : std::to_string(id);
}

text::NumberType AssemblyNames::number_type_of(uint32_t id) const {
  const auto found = number_types_.find(id);
  return found != number_types_.end() ? found->second : text::NumberType{NumberKind::Unsigned, 32};
}

}  // namespace sheen
