#include <algorithm>
#include <ranges>

#include "reports/host/print.h"
#include "support/format.h"

namespace sheen {
namespace {

// `element` within the type's arrays, which Rust writes alike for types and for values.
std::string within_arrays(std::string element, const HostType& type) {
  for (const uint64_t length : std::views::reverse(type.lengths)) element = formatted("[{}; {}]", element, length);
  return element;
}

std::string rust_type(const HostType& type) {
  if (type.kind == HostType::Kind::Struct) return within_arrays(type.name, type);
  const char letter = type.kind == HostType::Kind::Float ? 'f' : type.kind == HostType::Kind::Signed ? 'i' : 'u';
  return within_arrays(formatted("{}{}", letter, type.alignment * 8), type);
}

std::string rust_size_assertion(const std::string& name, uint64_t size) {
  return formatted("    const _: () = assert!(::core::mem::size_of::<{}>() == {});\n", name, size);
}

bool can_derive_default(const HostField& field) {
  constexpr uint64_t longest_array_with_default = 32;
  return std::ranges::all_of(field.type.lengths, [](uint64_t length) { return length <= longest_array_with_default; });
}

std::string rust_default(const HostStruct& type) {
  std::string text = formatted(
      "    impl ::core::default::Default for {} {{\n        fn default() -> Self {{\n            Self {{\n", type.name);
  for (const HostField& field : type.fields)
    text += formatted("                {}: {},\n", field.name,
                      within_arrays("::core::default::Default::default()", field.type));
  return text + "            }\n        }\n    }\n";
}

std::string rust_struct(const HostStruct& type) {
  const bool derives_default = std::ranges::all_of(type.fields, can_derive_default);
  std::string text = formatted("    #[repr(C{})]\n    #[derive(Clone, Copy, Debug{})]\n    pub struct {} {{\n",
                               type.packing != 0 ? formatted(", packed({})", type.packing) : "",
                               derives_default ? ", Default" : "", type.name);
  for (const HostField& field : type.fields)
    text += formatted("        pub {}: {},{}\n", field.name, rust_type(field.type), trailing_comment(field.comment));
  text += "    }\n";
  if (!derives_default) text += rust_default(type);
  text += rust_size_assertion(type.name, type.size);
  for (const HostField& field : type.fields) {
    if (!field.is_padding)
      text += formatted("    const _: () = assert!(::core::mem::offset_of!({}, {}) == {});\n", type.name, field.name,
                        field.offset);
  }
  return text;
}

}  // namespace

std::string print_rust(const HostDeclarations& host) {
  std::string text =
      formatted("{}\n#[allow(dead_code, nonstandard_style, clippy::all, clippy::pedantic)]\npub mod {} {{\n",
                host_structs_heading, host.name);
  for (const HostStruct& type : host.structs) text += rust_struct(type) + '\n';
  for (const auto& [name, type, comment] : host.elements) {
    text += formatted("    pub type {} = {};{}\n", name, rust_type(type), trailing_comment(comment));
    text += rust_size_assertion(name, type.size) + '\n';
  }
  for (const auto& [name, value, comment] : host.constants)
    text += formatted("    pub const {}: u32 = {};{}\n", name, value, trailing_comment(comment));
  if (text.ends_with("\n\n")) text.pop_back();
  return text + "}\n";
}

}  // namespace sheen
