// sheen-spirv-opt, which takes spirv-opt's command line.

#include <cstdio>

#include "compat/spirv_opt/hex_input.h"
#include "compat/spirv_opt/recipe.h"
#include "compat/spirv_opt/values.h"
#include "platform/files.h"
#include "programs/common/messages.h"
#include "programs/common/start_program.h"
#include "support/failure.h"

namespace sheen::spirv_opt {
namespace {

// spirv-opt runs the passes of the files before those of the command line, wherever -Oconfig stands.
std::vector<std::string> expand_config_files(std::span<char*> arguments) {
  std::vector<std::string> words;
  std::vector<std::string> given;
  for (std::string_view argument : arguments) {
    if (!take_prefix(argument, "-Oconfig=")) {
      given.emplace_back(argument);
      continue;
    }
    const std::string contents = read_file(std::string(argument));
    const std::string text = contents.empty() ? "" : clean_text(contents);
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view line = trimmed(take_line(rest));
      if (line.starts_with('#')) continue;
      for (const std::string_view word : split_words(line)) {
        if (word.starts_with("-Oconfig=")) fail("{} may not name another file with -Oconfig", argument);
        words.emplace_back(word);
      }
    }
  }
  words.insert(words.end(), given.begin(), given.end());
  return words;
}

struct CommandLine {
  std::string input;
  std::string output;
  std::vector<std::string> flags;
};

CommandLine sort_words(std::span<const std::string> words) {
  CommandLine line;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    const bool takes_next = word == "-o" || word == "--set-spec-const-default-value" || word == "--target-env" ||
                            word == "--convert-to-sampled-image";
    if (takes_next && ++index == words.size()) fail("{} needs a value", word);
    if (word == "-o") {
      if (!std::exchange(line.output, words[index]).empty()) fail("-o is given twice");
    } else if (word.size() > 1 && word[0] == '-') {
      line.flags.push_back(takes_next ? word + "=" + words[index] : word);
    } else if (line.input.empty()) {
      line.input = word;
    } else {
      parse_flags(line.flags);  // this may be the value of a flag that is refused
      fail("there are two inputs, '{}' and '{}'", line.input, word);
    }
  }
  if (line.input.empty()) line.input = standard_stream;
  return line;
}

int print(const std::string& text, std::FILE* stream = stdout) {
  return std::fputs(text.c_str(), stream) < 0 || std::fflush(stream) != 0;
}

// Builds take its first number for the version of spirv-opt.
std::string version_text() {
  return formatted(
      "SPIRV-Tools 2026.2\n"
      "This is sheen-spirv-opt {}, not spirv-opt. It takes the command line of the version named first.\n",
      version());
}

int run_program(std::span<char*> arguments) {
  const CommandLine line = sort_words(expand_config_files(arguments.subspan(1)));
  for (const std::string& flag : line.flags) {
    if (flag == "-h" || flag == "--help") return print(to_string(help(), 40));
    if (flag == "--version") return print(version_text(), stderr);  // as spirv-opt does
  }
  const Recipe recipe = parse_flags(line.flags);
  if (line.output.empty()) fail("give -o FILE; see `sheen-spirv-opt --help`");

  const Result result = run(recipe, name_in_messages(line.input), decode_if_hex(read_file(line.input)));
  cli::print_messages(result);
  if (result.ok) write_file(line.output, result.output);
  return result.ok ? 0 : 1;
}

}  // namespace
}  // namespace sheen::spirv_opt

int main(int count, char** words) {
  try {
    return sheen::spirv_opt::run_program(sheen::cli::start_program(count, words));
  } catch (...) {
    sheen::cli::print_diagnostic(sheen::describe_current_exception("sheen-spirv-opt"));
    return 1;
  }
}
