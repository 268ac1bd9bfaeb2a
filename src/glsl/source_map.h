#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/source_files.h"
#include "glsl/token.h"

namespace sheen::glsl {

// The path of the text that defines the macros of the options.
inline constexpr std::string_view definitions_path = "<command line>";

// The preprocessed tokens of a compilation, and the way from each back to the text that people wrote.
class SourceMap {
 public:
  struct Inclusion {
    std::string_view text;  // with continued lines joined
    uint32_t offset;        // of its first character
  };
  struct Expansion {
    Name macro;
    Place use;
  };
  // `file` and `line` follow #line. Lines and columns count from 1, and are 0 for Place{}.
  struct Position {
    std::string_view file;
    uint32_t line = 0;
    uint32_t column = 0;
    bool file_is_number = false;  // as in `#line 1 7`
    std::string_view line_text;
  };

  explicit SourceMap(const Names& names) : names_(names) {}

  // Indexed by Location, so the first is a blank. The last is an End.
  std::vector<Token> tokens{Token{}};

  // Lays a file after all so far. `includer` is the offset of the #include, or 0.
  Inclusion add_inclusion(SourceFile source, uint32_t includer);
  size_t total_bytes() const { return next_offset_; }
  // #line: the line that starts at `offset` has this number, and this file unless that is empty.
  void renumber(uint32_t offset, uint32_t line, Name file, bool file_is_number);
  bool is_renumbered() const { return is_renumbered_; }
  uint32_t add_expansion(Name macro, Place use) {
    expansions_.push_back({macro, use, use.expansion ? expansions_[use.expansion].outermost : use.offset});
    return static_cast<uint32_t>(expansions_.size() - 1);
  }

  const Names& names() const { return names_; }
  Place place(Location location) const { return tokens[location.index].place; }
  Expansion expansion(uint32_t index) const { return {expansions_[index].macro, expansions_[index].use}; }
  // The token itself, or the use of the outermost macro that gave it.
  uint32_t offset_in_code(Place place) const {
    return place.expansion ? expansions_[place.expansion].outermost : place.offset;
  }
  Position position(uint32_t offset) const;
  Position position(Location location) const { return position(offset_in_code(place(location))); }
  uint32_t includer_of(uint32_t offset) const { return inclusion_at(offset).includer; }
  // Each once, in the order in which they were first read.
  std::vector<SourceFile> files() const;

 private:
  struct File {
    SourceFile source;
    std::string joined;                         // empty if no line is continued
    std::vector<uint32_t> joints;               // where in `joined` a backslash and a line break were taken out
    mutable std::vector<uint32_t> line_starts;  // found on demand
  };
  struct Renumbering {
    uint32_t offset;
    uint32_t shift;  // added to the true line, modulo 2^32
    Name file;
    bool file_is_number;
  };
  struct PlacedFile {
    const File* file;
    uint32_t offset;
    uint32_t includer;
    std::vector<Renumbering> renumberings;
  };
  struct ExpansionRecord {
    Name macro;
    Place use;
    uint32_t outermost = 0;
  };

  size_t index_at(uint32_t offset) const;
  const PlacedFile& inclusion_at(uint32_t offset) const { return inclusions_[index_at(offset)]; }
  static Position true_position(const PlacedFile& inclusion, uint32_t offset);

  const Names& names_;
  std::map<const char*, File> files_;  // by the address of the text
  std::vector<const File*> files_in_order_;
  std::vector<PlacedFile> inclusions_;
  std::vector<ExpansionRecord> expansions_{ExpansionRecord{}};
  uint32_t next_offset_ = 1;
  bool is_renumbered_ = false;
};

}  // namespace sheen::glsl
