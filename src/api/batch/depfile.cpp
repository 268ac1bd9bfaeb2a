#include "api/batch/depfile.h"

#include <algorithm>

#include "platform/files.h"
#include "support/error.h"
#include "support/source_text.h"

namespace sheen {
namespace {

enum class Role : uint8_t { Target, FirstDependency, Dependency };

// Make expands "~" and "[ab]", and takes the word itself only if nothing matches. Ninja would keep an escape.
bool expands_to_another_file(const std::string& path) {
  if (!path.starts_with('~') && path.find('[') == std::string::npos) return false;
  return std::ranges::any_of(expand_pattern(path), [&](const std::string& match) { return match != path; });
}

// Empty if there is none.
std::string_view misread_part(const std::string& whole, Role role) {
  constexpr std::string_view without_escape = "\"&'*;<>?^`|\x7F";
  const std::string_view path = whole;
  for (size_t at = 0; at < path.size(); ++at) {
    const char letter = path[at];
    const bool assigns = letter == '=' && (at == 0 || role != Role::Dependency);
    if (assigns || static_cast<unsigned char>(letter) < ' ' || without_escape.find(letter) != std::string_view::npos)
      return path.substr(at, 1);
    const std::string_view pair = path.substr(at, 2);
    if (pair == "\\#" || pair == "\\:" || pair == "\\$") return pair;
  }
  const bool is_archive_member = path.ends_with(')');
  if (is_archive_member || path.ends_with('\\') || path.ends_with(':') || path.ends_with(' '))
    return path.substr(path.size() - 1);
  if (expands_to_another_file(whole)) return path.starts_with('~') ? "~" : "[";
  return {};
}

std::string escaped(std::string_view path, Role role) {
  std::string word(drive_of(path));  // the builds of Windows know its colon
  path.remove_prefix(word.size());
  size_t backslashes = 0;  // they are special only before what they could escape
  for (const char letter : path) {
    const bool makes_pattern = letter == '%' && role == Role::Target;
    if (letter == ' ' || letter == '#' || letter == ':' || makes_pattern) word.append(backslashes + 1, '\\');
    if (letter == '$') word += '$';
    word += letter;
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  return word;
}

std::string word_for(const std::string& path, Role role) {
  const std::string_view part = misread_part(path, role);
  if (part.empty()) return escaped(path, role);
  // The trouble may be above the project, as in /home/o'brien. A target has to be spelled as the build spells it.
  if (role != Role::Target && is_rooted(path)) {
    const std::string nearer = path_from_here(path);
    if (misread_part(nearer, role).empty()) return escaped(nearer, role);
  }
  fail("cannot name {} in a depfile, since Make or Ninja would misread its \"{}\"; rename it", printable(path),
       printable(part));
}

}  // namespace

std::string make_target(const std::string& output) { return word_for(output, Role::Target); }

std::string make_rule(std::string target, const std::string& input, std::span<const std::string> others) {
  target += ':';
  Role role = Role::FirstDependency;
  const auto add = [&](const std::string& path) {
    target.append(" ").append(word_for(with_forward_slashes(path), role));
    role = Role::Dependency;
  };
  if (input != standard_stream) add(input);
  std::ranges::for_each(others, add);
  return target + '\n';
}

}  // namespace sheen
