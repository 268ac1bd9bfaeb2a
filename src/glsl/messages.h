#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "glsl/location.h"
#include "sheen/diagnostic.h"
#include "support/format.h"

namespace sheen::glsl {

class SourceMap;

// Thrown by the error that reaches limits::messages, and by `fatal`. Only the front end's entry catches it.
struct GiveUp {};

// Collects errors and warnings, each with its marked source and its chains of includes and macro expansions.
// `where` is a Location or a Place. A message starts in lower case and has no full stop: "'x' is not declared".
class Messages {
 public:
  explicit Messages(const SourceMap& sources) : sources_(sources) {}

  template <class Where, class... Arguments>
  [[gnu::cold]] void error(Where where, fmt::format_string<const Arguments&...> pattern,
                           const Arguments&... arguments) {
    add(Kind::Error, place_of(where), pattern.get(), fmt::make_format_args(arguments...));
  }
  template <class Where, class... Arguments>
  [[gnu::cold]] void warning(Where where, fmt::format_string<const Arguments&...> pattern,
                             const Arguments&... arguments) {
    add(Kind::Warning, place_of(where), pattern.get(), fmt::make_format_args(arguments...));
  }
  // Belongs to the last error or warning. With Location{}, it is text alone.
  template <class Where, class... Arguments>
  [[gnu::cold]] void note(Where where, fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
    add(Kind::Note, place_of(where), pattern.get(), fmt::make_format_args(arguments...));
  }
  // An error after which nothing is worth checking, such as a limit that is passed.
  template <class Where, class... Arguments>
  [[noreturn, gnu::cold]] void fatal(Where where, fmt::format_string<const Arguments&...> pattern,
                                     const Arguments&... arguments) {
    error(where, pattern, arguments...);
    throw GiveUp{};
  }

  // Stands for an error that an earlier one covers, so that its notes are dropped too.
  void repeat_error() { last_was_dropped_ = true; }
  // Adds "; did you mean 'x'?" to the last error, unless `spelling` is empty.
  void did_you_mean(std::string_view spelling);

  bool failed() const { return error_count_ != 0; }
  size_t error_count() const { return error_count_; }
  // Warnings and then errors, each in the order of the source.
  std::vector<Diagnostic> take();

 private:
  enum class Kind : uint8_t { Error, Warning, Note };
  struct Entry {
    uint32_t order = 0;
    uint32_t offset = 0;  // where it is spelled
    Diagnostic diagnostic;
    std::vector<Note> chains;
  };
  struct Site {
    Place place;
    Location location;
  };

  [[noreturn]] void give_up();
  Site place_of(Location location) const;
  Site place_of(Place place) const;
  void add(Kind kind, Site site, fmt::string_view pattern, fmt::format_args arguments);

  const SourceMap& sources_;
  std::vector<Entry> entries_;
  size_t error_count_ = 0;
  size_t warning_count_ = 0;
  bool last_was_dropped_ = false;
};

// Finds the candidate that is likeliest to be what a misspelt word meant.
class NearestSpelling {
 public:
  explicit NearestSpelling(std::string_view written) : written_(written) {}

  void consider(std::string_view candidate);
  // Empty if none is close.
  std::string_view best() const { return best_; }

 private:
  std::string_view written_;
  std::string best_;
  size_t distance_ = SIZE_MAX;
};

}  // namespace sheen::glsl
