#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/include_log.h"

namespace sheen::glsl {

// `text` is clean_text. A zero byte follows each.
struct SourceFile {
  std::string_view path;
  std::string_view text;
};

// The files of one compilation, for either front end: it finds and reads included ones, each once, and keeps them.
class SourceFiles {
 public:
  SourceFiles(std::string path, std::string text, std::vector<std::string> include_folders,
              IncludeCallback includer = {});
  SourceFiles(const SourceFiles&) = delete;
  SourceFiles& operator=(const SourceFiles&) = delete;
  ~SourceFiles() = default;

  SourceFile main() const { return main_; }
  // For `#include "name"`, or with `quoted` false for <name>. `depth` counts from 1. Throws a CompileError.
  SourceFile include(std::string_view name, std::string_view includer, bool quoted, size_t depth);
  // Before the source is read again, which may include other files.
  void start_again();

  bool any_holds(std::string_view word) const;
  // Empty if the file is not one of these.
  std::string_view text_of(const std::string& path) const;
  // The paths that were included since the start, sorted.
  std::vector<std::string> included() const;

 private:
  struct File {
    std::string text;
    bool is_included = false;
  };

  SourceFile ask_includer(const IncludeRequest& request);
  std::optional<SourceFile> look_in(std::string_view folder, std::string_view name);
  std::optional<SourceFile> load(const std::string& path);

  std::vector<std::string> include_folders_;
  IncludeCallback includer_;
  IncludeLog answers_;
  std::multimap<std::string, File> files_;  // a callback may give one path to several texts
  SourceFile main_;
  size_t inclusions_ = 0;
};

}  // namespace sheen::glsl
