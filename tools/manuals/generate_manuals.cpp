// usage: generate_manuals SHARE
// Writes each program's man page and its completion for bash, zsh and fish.

#include <cctype>
#include <filesystem>

#include "compat/glslang/command_line.h"
#include "compat/glslc/command_line.h"
#include "compat/spirv_opt/recipe.h"
#include "manual.h"
#include "platform/files.h"
#include "programs/sheen/commands.h"
#include "support/format.h"

namespace sheen::manuals {
namespace {

std::string roff(std::string_view text) {
  return "\\&" + escaped(escaped(escaped(text, "\\", "\\e"), "-", "\\-"), "`", "\\(ga");
}

std::string heading_of(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::toupper(letter));
  return '"' + text + '"';
}

std::string man_page(const Program& program) {
  std::string page =
      formatted(".TH {} 1 \"\" \"Sheen {}\"\n.SH NAME\n{} \\- {}\n.SH SYNOPSIS\n{}\n", heading_of(program.name),
                version(), program.name, roff(program.help.summary), roff(program.help.usage));
  for (const auto& [name, help] : program.commands) {
    if (!name.empty())
      page += formatted(".SH {}\n.B {}\n.PP\n{}\n", heading_of(program.name + ' ' + name), roff(help.usage),
                        roff(help.summary));
    for (const auto& [heading, items] : help.sections) {
      if (!items.empty()) page += (name.empty() ? ".SH " + heading_of(heading) : ".SS " + heading) + '\n';
      for (const auto& [usage, text] : items) page += formatted(".TP\n.B {}\n{}\n", roff(usage), roff(text));
    }
  }
  return page + ".SH \"SEE ALSO\"\nThe manual is in\n.IR share/doc/sheen/docs .\n";
}

std::vector<Program> list_programs() {
  Program main{"sheen", {"sheen COMMAND [--help] ...", "compile, optimise and run shaders"}};
  for (const auto& [name, summary, run] : cli::commands)
    main.commands.push_back({name, cli::Arguments::help_of(formatted("sheen {}", name), summary, run)});
  const auto drop_in = [](const char* name, const Help& help) { return Program{name, help, {{"", help}}}; };
  return {main, drop_in("sheen-glslc", glslc::help()), drop_in("sheen-glslang", glslang_cli::help()),
          drop_in("sheen-spirv-opt", spirv_opt::help())};
}

void write_manuals(const std::filesystem::path& share) {
  const auto save = [&](const std::string& name, const std::string& text) {
    create_directories((share / name).parent_path());
    write_file((share / name).string(), text);
  };
  for (const Program& program : list_programs()) {
    save("bash-completion/completions/" + program.name, bash_completion(program));
    save("zsh/site-functions/_" + program.name, zsh_completion(program));
    save("fish/vendor_completions.d/" + program.name + ".fish", fish_completion(program));
    save("man/man1/" + program.name + ".1", man_page(program));
  }
}

}  // namespace

std::string escaped(std::string_view text, std::string_view letters, std::string_view pattern) {
  std::string result;
  for (const char letter : text)
    result += letters.find(letter) == std::string_view::npos ? std::string(1, letter)
                                                             : formatted(fmt::runtime(pattern), letter);
  return result;
}

}  // namespace sheen::manuals

int main(int count, char** words) {
  if (count != 2) return 2;
  sheen::manuals::write_manuals(words[1]);
}
