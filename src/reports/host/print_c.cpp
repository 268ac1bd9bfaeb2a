#include <set>

#include "reports/host/names.h"
#include "reports/host/print.h"
#include "support/format.h"

namespace sheen {
namespace {

// C and C++ differ only in how they keep names apart: by a prefix, or by a namespace.
class CPrinter {
 public:
  CPrinter(const HostDeclarations& host, bool is_cpp) : host_(host), is_cpp_(is_cpp) {}

  std::string print() {
    for (const HostStruct& type : host_.structs) print_struct(type);
    for (const HostElement& element : host_.elements) print_element(element);
    if (!host_.constants.empty()) text_ += '\n';
    for (const HostConstant& constant : host_.constants) print_constant(constant);
    return formatted("{}\n#pragma once\n\n{}#include <stddef.h>\n#include <stdint.h>\n{}", host_structs_heading,
                     is_cpp_ ? "" : "#include <assert.h>\n", is_cpp_ ? in_namespace() : text_);
  }

 private:
  // The linker would take the structs of two variants of a shader for one type, and mix up their templates.
  std::string in_namespace() const {
    const std::string inner = formatted("layout_{:08x}", hash_of_text(text_));
    return formatted("\nnamespace {0} {{\ninline namespace {1} {{\n{2}\n}}  // namespace {1}\n}}  // namespace {0}\n",
                     host_.name, inner, text_);
  }

  std::string outer_name(const std::string& name) const {
    return is_cpp_ ? name
                   : formatted("{}{}{}", host_.name, host_.name.ends_with('_') || name[0] == '_' ? "" : "_", name);
  }

  std::string declaration(const HostType& type, const std::string& name) const {
    std::string text;
    switch (type.kind) {
      case HostType::Kind::Unsigned: text = formatted("uint{}_t", type.alignment * 8); break;
      case HostType::Kind::Signed: text = formatted("int{}_t", type.alignment * 8); break;
      case HostType::Kind::Float: text = type.alignment == 4 ? "float" : "double"; break;
      case HostType::Kind::Struct: text = outer_name(type.name); break;
    }
    text += ' ' + name;
    for (const uint64_t length : type.lengths) text += formatted("[{}]", length);
    return text;
  }

  void print_struct(const HostStruct& type) {
    const std::string name = outer_name(type.name);
    std::set<std::string_view> field_names;
    for (const HostField& field : type.fields) field_names.insert(field.name);
    text_ += type.packing != 0 ? formatted("\n#pragma pack(push, {})\n", type.packing) : "\n";
    text_ += formatted("{}struct {} {{\n", is_cpp_ ? "" : "typedef ", name);
    for (const HostField& field : type.fields) {
      const bool is_hidden =
          field.type.kind == HostType::Kind::Struct && field_names.contains(outer_name(field.type.name));
      text_ += formatted("  {}{};{}\n", is_hidden ? "struct " : "", declaration(field.type, field.name),
                         trailing_comment(field.comment));
    }
    text_ += is_cpp_ ? "};\n" : formatted("}} {};\n", name);
    if (type.packing != 0) text_ += "#pragma pack(pop)\n";
    print_assertion(formatted("sizeof({})", name), type.size);
    for (const HostField& field : type.fields) {
      if (!field.is_padding) print_assertion(formatted("offsetof({}, {})", name, field.name), field.offset);
    }
  }

  void print_element(const HostElement& element) {
    const std::string name = outer_name(element.name);
    text_ += formatted("\ntypedef {};{}\n", declaration(element.type, name), trailing_comment(element.comment));
    print_assertion(formatted("sizeof({})", name), element.type.size);
  }

  void print_assertion(const std::string& expression, uint64_t value) {
    text_ += formatted("static_assert({} == {}, \"layout\");\n", expression, value);
  }

  void print_constant(const HostConstant& constant) {
    text_ += is_cpp_ ? formatted("constexpr uint32_t {} = {};", constant.name, constant.value)
                     : formatted("#define {} {}u", upper_case(outer_name(constant.name)), constant.value);
    text_ += trailing_comment(constant.comment) + '\n';
  }

  const HostDeclarations& host_;
  bool is_cpp_;
  std::string text_;
};

}  // namespace

std::string print_c(const HostDeclarations& host) { return CPrinter(host, false).print(); }

std::string print_cpp(const HostDeclarations& host) { return CPrinter(host, true).print(); }

}  // namespace sheen
