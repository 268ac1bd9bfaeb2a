#pragma once

#include "support/help.h"

namespace sheen::manuals {

struct Command {
  std::string name;  // one word or two; empty in a program without commands
  Help help;
};

struct Program {
  std::string name;
  Help help;
  std::vector<Command> commands;
};

// With each of the `letters` replaced by `pattern`, in which {} stands for the letter.
std::string escaped(std::string_view text, std::string_view letters, std::string_view pattern);

std::string bash_completion(const Program& program);
std::string zsh_completion(const Program& program);
std::string fish_completion(const Program& program);

}  // namespace sheen::manuals
