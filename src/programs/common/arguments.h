#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/help.h"

namespace sheen::cli {

// Thrown to end the program, after the reason or the help has been printed.
struct Exit {
  int status;
};

inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;

[[noreturn]] void usage_error(const std::string& message);
// The value of an option that takes a number of `things`.
unsigned parse_count(const char* option, const char* things, const std::string& text);

// One command's arguments: declare them, then parse. It hides CLI11, which is slow to compile.
// `names` is like "-o,--output", or "INPUT" for a positional argument.
class Arguments {
 public:
  Arguments(const std::string& command, const char* summary, std::span<char*> words);
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;
  ~Arguments();

  // What `run` declares. It is stopped when it calls parse.
  static Help help_of(const std::string& command, const char* summary, int (*run)(Arguments&));

  // The heading, in the help, of the options declared from now on.
  void section(const char* heading);
  void flag(const char* names, bool& value, const char* help);
  void option(const char* names, const char* placeholder, std::string& value, const char* help);
  // Each use adds one value; a `separator` also splits it.
  void repeated(const char* names, const char* placeholder, std::vector<std::string>& values, const char* help,
                char separator = '\0');
  // Like "-O" or "-Os": each use adds the rest of its word, which may be empty.
  void prefix(const char* name, const char* placeholder, std::vector<std::string>& suffixes, const char* help);
  void required(const char* name, std::string& value, const char* help);
  void required(const char* name, std::vector<std::string>& values, const char* help);

  // Throws Exit for bad arguments and for --help.
  void parse();

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace sheen::cli
