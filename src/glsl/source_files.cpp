#include "glsl/source_files.h"

#include <algorithm>

#include "glsl/limits.h"
#include "platform/files.h"
#include "support/error.h"
#include "support/source_text.h"

namespace sheen::glsl {

SourceFiles::SourceFiles(std::string path, std::string text, std::vector<std::string> include_folders,
                         IncludeCallback includer)
    : include_folders_(std::move(include_folders)), includer_(std::move(includer)) {
  const auto& [kept_path, file] = *files_.emplace(std::move(path), File{std::move(text)});
  main_ = {kept_path, file.text};
}

SourceFile SourceFiles::include(std::string_view name, std::string_view includer, bool quoted, size_t depth) {
  if (depth > limits::include_depth) {
    fail("the include depth is over the limit of {}; is a guard missing?", limits::include_depth);
  }
  if (++inclusions_ > limits::inclusions) fail("the number of inclusions is over the limit of {}", limits::inclusions);
  if (includer_) return ask_includer({name, includer, quoted, depth});
  if (const std::optional<SourceFile> file = quoted ? look_in(folder_of(includer), name) : std::nullopt) return *file;
  for (const std::string& folder : include_folders_) {
    if (const std::optional<SourceFile> file = look_in(folder, name)) return *file;
  }
  fail("no such file; add its folder with -I");
}

SourceFile SourceFiles::ask_includer(const IncludeRequest& request) {
  const IncludeAnswer& answer = answers_.ask(includer_, request);
  if (!answer.error.empty()) throw CompileError(answer.error);
  if (answer.path.empty()) fail("no such file");
  std::string text = clean_text(answer.text);
  const auto [first, last] = files_.equal_range(answer.path);
  auto found = std::find_if(first, last, [&](const auto& file) { return file.second.text == text; });
  if (found == last) found = files_.emplace(answer.path, File{std::move(text)});
  found->second.is_included = found->first != main_.path;
  return {found->first, found->second.text};
}

std::optional<SourceFile> SourceFiles::look_in(std::string_view folder, std::string_view name) {
  const std::optional<SourceFile> as_written = load(joined_path(folder, with_forward_slashes(name)));
  if (as_written || name.find('\\') == std::string_view::npos) return as_written;
  std::string from_windows(name);
  std::ranges::replace(from_windows, '\\', '/');
  return look_in(folder, from_windows);
}

std::optional<SourceFile> SourceFiles::load(const std::string& path) {
  auto found = files_.find(path);
  if (found == files_.end()) {
    if (path == standard_stream || !is_file(path)) return std::nullopt;
    found = files_.emplace(path, File{clean_text(read_file(path))});
  }
  found->second.is_included = path != main_.path;
  return SourceFile{found->first, found->second.text};
}

void SourceFiles::start_again() {
  for (auto& [path, file] : files_) file.is_included = false;
  inclusions_ = 0;
  answers_.rewind();
}

bool SourceFiles::any_holds(std::string_view word) const {
  return std::ranges::any_of(files_,
                             [&](const auto& file) { return file.second.text.find(word) != std::string::npos; });
}

std::string_view SourceFiles::text_of(const std::string& path) const {
  const auto found = files_.lower_bound(path);
  return found == files_.end() || found->first != path ? std::string_view() : found->second.text;
}

std::vector<std::string> SourceFiles::included() const {
  std::vector<std::string> paths;
  for (const auto& [path, file] : files_) {
    if (file.is_included && (paths.empty() || paths.back() != path)) paths.push_back(path);
  }
  return paths;
}

}  // namespace sheen::glsl
