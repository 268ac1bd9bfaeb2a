#include "reports/host/names.h"

#include <algorithm>
#include <array>

#include "support/format.h"
#include "support/scramble.h"

namespace sheen {
namespace {

constexpr std::string_view c_keywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype"
    " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int"
    " long main mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast std struct switch"
    " template this thread_local throw true try typedef typeid typename typeof typeof_unqual uint32_t union unsigned"
    " using virtual void volatile wchar_t while xor xor_eq ";
// What compilers, the C library, windows.h and Xlib define.
constexpr std::string_view c_macros =
    " Above Always Below Bool Complex EOF False IN INFINITY NAN NULL None OUT Status Success True errno far i386"
    " interface linux near small stderr stdin stdout unix ";
constexpr std::string_view rust_keywords =
    " Self abstract as async await become box break const continue crate do dyn else enum extern f32 f64 false final fn"
    " for gen i8 i16 i32 i64 if impl in let loop macro match mod move mut override priv pub ref return self static"
    " struct super trait true try type typeof u8 u16 u32 u64 unsafe unsized use virtual where while yield ";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_alphanumeric(char letter) { return is_digit(letter) || is_lower(letter) || is_upper(letter); }

bool is_listed(std::string_view list, std::string_view name) {
  return list.find(formatted(" {} ", name)) != std::string_view::npos;
}

// <stdint.h> and <stddef.h> have many of these, such as size_t and INT32_MAX.
bool is_like_standard_name(std::string_view name) {
  const auto starts = [&](std::string_view start) { return name.starts_with(start); };
  if (name.ends_with("_t"))
    return std::ranges::any_of(std::array{"int", "uint", "size_", "ptrdiff_", "max_align_", "nullptr_"}, starts);
  return (name.ends_with("_MAX") || name.ends_with("_MIN") || name.ends_with("_WIDTH")) &&
         std::ranges::any_of(std::array{"INT", "UINT", "SIZE_", "PTRDIFF_", "SIG_", "WCHAR_", "WINT_"}, starts);
}

std::string stem_of(std::string_view name) {
  const std::string plain = plain_name(name);
  if (plain.empty()) return "unnamed";
  return is_digit(plain[0]) ? '_' + plain : plain;
}

}  // namespace

bool fits_identifier(char letter) { return is_alphanumeric(letter) || letter == '_'; }

bool is_c_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, fits_identifier);
}

bool has_meaning_in_c(std::string_view name) {
  return is_listed(c_keywords, name) || is_listed(c_macros, name) || is_like_standard_name(name);
}

std::string plain_name(std::string_view name) {
  std::string plain;
  for (const char letter : name) {
    if (const unsigned byte = static_cast<unsigned char>(letter); byte >= 0x80)
      plain += formatted("x{:02x}", byte);
    else if (is_alphanumeric(letter))
      plain += letter;
    else if (!plain.empty() && plain.back() != '_')
      plain += '_';
  }
  if (plain.ends_with('_')) plain.pop_back();
  return plain;
}

std::string snake_case(std::string_view name) {
  std::string words;
  for (size_t at = 0; at < name.size(); ++at) {
    const bool ends_capitals = at > 0 && is_upper(name[at - 1]) && at + 1 < name.size() && is_lower(name[at + 1]);
    if (is_upper(name[at]) && ((at > 0 && is_lower(name[at - 1])) || ends_capitals)) words += '_';
    words += is_upper(name[at]) ? static_cast<char>(name[at] - 'A' + 'a') : name[at];
  }
  return words;
}

uint32_t hash_of_text(std::string_view text) {
  uint64_t hash = 0;
  for (const char letter : text) hash = scramble(hash + static_cast<unsigned char>(letter));
  return static_cast<uint32_t>(hash);
}

std::string upper_case(std::string_view name) {
  std::string upper;
  for (const char letter : name) upper += is_lower(letter) ? static_cast<char>(letter - 'a' + 'A') : letter;
  return upper;
}

std::string HostNames::valid_form(const std::string& stem) const {
  const bool is_reserved = language_ == HostLanguage::Rust ? is_listed(rust_keywords, stem) : has_meaning_in_c(stem);
  return is_reserved ? stem + '_' : stem;
}

void HostNames::set_aside(std::string_view name) {
  if (valid_form(stem_of(name)) == name && taken_.emplace(name).second) set_aside_.emplace(name);
}

std::string HostNames::take(std::string_view wanted) {
  if (set_aside_.erase(std::string(wanted)) != 0) return std::string(wanted);
  const std::string stem = stem_of(wanted);
  std::string name = valid_form(stem);
  // The count is kept so that many equal names take linear time.
  for (uint32_t& count = counts_[stem]; !taken_.insert(name).second;) name = formatted("{}_{}", stem, ++count + 1);
  return name;
}

std::string HostNames::take_constant(std::string_view wanted) {
  const std::string name = snake_case(plain_name(wanted));
  return take(language_ == HostLanguage::Cpp ? name : upper_case(name));
}

}  // namespace sheen
