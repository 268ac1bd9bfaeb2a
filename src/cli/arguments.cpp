#include "cli/arguments.h"

#include <CLI/CLI.hpp>
#include <cstdio>

#include "sheen/diagnostic.h"

namespace sheen::cli {

void usage_error(const std::string& message) {
  std::fputs(to_string({.message = message}).c_str(), stderr);
  throw Exit{exit_usage};
}

struct Arguments::Parser {
  CLI::App app;
  std::span<char*> words;
};

Arguments::Arguments(const char* command, const char* summary, std::span<char*> words)
    : parser_(new Parser{CLI::App(summary, std::string("sheen ") + command), words}) {
  parser_->app.allow_non_standard_option_names();  // -O0
}

Arguments::~Arguments() = default;

void Arguments::section(const char* heading) { parser_->app.option_defaults()->group(heading); }

void Arguments::flag(const char* names, bool& value, const char* help) { parser_->app.add_flag(names, value, help); }

void Arguments::option(const char* names, const char* placeholder, std::string& value, const char* help) {
  parser_->app.add_option(names, value, help)->option_text(placeholder);
}

void Arguments::repeated(const char* names, const char* placeholder, std::vector<std::string>& values, const char* help,
                         char separator) {
  parser_->app.add_option(names, values, help)->option_text(placeholder)->allow_extra_args(false)->delimiter(separator);
}

void Arguments::required(const char* name, std::string& value, const char* help) {
  parser_->app.add_option(name, value, help)->option_text(" ")->required();
}

void Arguments::required(const char* name, std::vector<std::string>& values, const char* help) {
  parser_->app.add_option(name, values, help)->option_text("...")->required();
}

void Arguments::parse() {
  CLI::App& app = parser_->app;
  try {
    app.parse(std::vector<std::string>(parser_->words.rbegin(), parser_->words.rend()));
  } catch (const CLI::CallForHelp&) {
    std::fputs(app.help().c_str(), stdout);
    throw Exit{0};
  } catch (const CLI::ParseError& error) {
    usage_error(std::string(error.what()) + "; see `" + app.get_name() + " --help`");
  }
}

}  // namespace sheen::cli
