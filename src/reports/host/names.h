// Turns the names in a module, which may be any bytes, into identifiers of the host's language.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "sheen/reflect.h"

namespace sheen {

bool fits_identifier(char letter);
bool is_c_identifier(std::string_view name);
// A keyword of C or C++, or a name that their usual headers define.
bool has_meaning_in_c(std::string_view name);

// Only letters, digits and single underscores between them. It may be empty, or start with a digit.
std::string plain_name(std::string_view name);
// "lightCount" gives "light_count".
std::string snake_case(std::string_view name);
std::string upper_case(std::string_view name);
// For a suffix that tells names apart. It is the same on every platform.
uint32_t hash_of_text(std::string_view text);

// The names in one scope.
class HostNames {
 public:
  explicit HostNames(HostLanguage language) : language_(language) {}

  // Keeps a name that needs no change for whoever asks for just that, so that "x" never comes to mean "_x".
  void set_aside(std::string_view name);
  // A name that is valid and not yet taken, as near to `wanted` as can be.
  std::string take(std::string_view wanted);
  // The same for a constant, which each language spells in its own case.
  std::string take_constant(std::string_view wanted);
  HostLanguage language() const { return language_; }

 private:
  std::string valid_form(const std::string& stem) const;

  HostLanguage language_;
  std::set<std::string> taken_;
  std::set<std::string> set_aside_;  // these count as taken too
  std::map<std::string, uint32_t> counts_;
};

}  // namespace sheen
