#include "programs/common/start_program.h"

#include "platform/command_words.h"
#include "platform/files.h"
#include "platform/process.h"
#include "support/error.h"
#include "support/source_text.h"

namespace sheen::cli {
namespace {

constexpr size_t max_response_files = 1000;

// MSBuild and PowerShell write UTF-16.
std::string decoded_text(std::string_view bytes) {
  if (!take_prefix(bytes, "\xFF\xFE")) {
    take_prefix(bytes, "\xEF\xBB\xBF");
    return std::string(bytes);
  }
  std::string text;
  const auto unit = [&](size_t at) {
    return static_cast<uint8_t>(bytes[at]) | static_cast<uint8_t>(bytes[at + 1]) << 8;
  };
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    int code = unit(at);
    if (code >> 10 == 0xD800 >> 10 && at + 3 < bytes.size())
      code = 0x10000 + ((code & 1023) << 10) + (unit(at += 2) & 1023);
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text += static_cast<char>(more == 0 ? code : 0xFF80 >> more | code >> 6 * more);
    for (int left = more; left-- > 0;) text += static_cast<char>(0x80 | (code >> 6 * left & 63));
  }
  return text;
}

// As in GCC, any other word stays as it is. So do the name of an output and that of a file which starts with "@".
bool names_response_file(const std::string& word, std::string_view previous) {
  return word.starts_with('@') && previous != "-o" && kind_of_file(word) == FileKind::Missing &&
         kind_of_file(word.substr(1)) != FileKind::Missing;
}

void expand_response_files(std::vector<std::string>& words) {
  for (size_t index = 1, files = 0; index < words.size();) {
    if (!names_response_file(words[index], words[index - 1])) {
      ++index;
      continue;
    }
    const std::string path = words[index].substr(1);
    if (++files > max_response_files)
      fail("there are over {} response files; does {} name itself?", max_response_files, path);
    const std::vector<std::string> held =
        command_words(decoded_text(read_file(path)), has_windows_paths ? Quoting::Windows : Quoting::Gcc);
    words.insert(words.erase(words.begin() + static_cast<ptrdiff_t>(index)), held.begin(), held.end());
  }
}

}  // namespace

std::span<char*> start_program(int count, char** words) {
  static std::vector<std::string> texts = prepare_process(count, words);
  static std::vector<char*> pointers;
  expand_response_files(texts);
  for (std::string& text : texts) pointers.push_back(text.data());
  return pointers;
}

}  // namespace sheen::cli
