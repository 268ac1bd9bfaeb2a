#include "programs/common/arguments.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <set>

#include "sheen/diagnostic.h"
#include "support/parse_number.h"

namespace sheen::cli {

void usage_error(const std::string& message) {
  std::fputs(to_string({.message = message}).c_str(), stderr);
  throw Exit{exit_usage};
}

unsigned parse_count(const char* option, const char* things, const std::string& text) {
  const std::optional<unsigned> count = parse_integer<unsigned>(text);
  if (!count) usage_error(std::string(option) + " takes a number of " + things + ", not '" + text + "'");
  return *count;
}

struct Arguments::Parser {
  CLI::App app;
  std::span<char*> words;
  std::set<std::string> prefixes;

  Help* help = nullptr;
  bool may_ask_for_help = may_name("-h,--help");

  void describe(std::string_view names, std::string_view placeholder, const char* text) const {
    if (!help) return;
    std::string usage(names);
    if (const size_t comma = usage.find(','); comma != std::string::npos) usage.insert(comma + 1, " ");
    if (!placeholder.empty()) usage.append(" ").append(placeholder);
    const bool is_positional = !names.starts_with('-');
    if (is_positional) help->usage.append(" ").append(names).append(placeholder);
    (is_positional ? help->sections.front() : help->sections.back()).items.push_back({usage, text});
  }

  // Declaring every option would take a tenth of a small run, so CLI11 hears only of those that the words may name.
  bool needs(std::string_view names) const { return may_name(names) || may_ask_for_help; }

  bool may_name(std::string_view names) const {
    const std::string_view long_name = names.substr(names.rfind(',') + 1);
    return std::ranges::any_of(words, [&](std::string_view word) {
      if (word.starts_with("--")) return word.starts_with(long_name);
      return word.starts_with('-') && names[1] != '-' && word.find(names[1]) != std::string_view::npos;
    });
  }
};

Arguments::Arguments(const std::string& command, const char* summary, std::span<char*> words)
    : parser_(new Parser{CLI::App(summary, command), words}) {
  parser_->app.allow_windows_style_options(false);  // or /shaders/a.frag would be one
}

Arguments::~Arguments() = default;

Help Arguments::help_of(const std::string& command, const char* summary, int (*run)(Arguments&)) {
  Help help{command + " [OPTIONS]", summary, {{"Arguments"}, {"Options", {{"-h, --help", "Print this help"}}}}};
  Arguments arguments(command, summary, {});
  arguments.parser_->help = &help;
  try {
    run(arguments);
  } catch (const Exit&) {
    return help;
  }
  throw std::logic_error(command + " does not parse its arguments");
}

void Arguments::section(const char* heading) {
  parser_->app.option_defaults()->group(heading);
  if (parser_->help) parser_->help->sections.push_back({heading});
}

void Arguments::flag(const char* names, bool& value, const char* help) {
  parser_->describe(names, "", help);
  if (parser_->needs(names)) parser_->app.add_flag(names, value, help);
}

void Arguments::option(const char* names, const char* placeholder, std::string& value, const char* help) {
  parser_->describe(names, placeholder, help);
  if (parser_->needs(names)) parser_->app.add_option(names, value, help)->option_text(placeholder);
}

void Arguments::repeated(const char* names, const char* placeholder, std::vector<std::string>& values, const char* help,
                         char separator) {
  parser_->describe(names, placeholder, help);
  if (!parser_->needs(names)) return;
  parser_->app.add_option(names, values, help)->option_text(placeholder)->allow_extra_args(false)->delimiter(separator);
}

void Arguments::prefix(const char* name, const char* placeholder, std::vector<std::string>& suffixes,
                       const char* help) {
  repeated(name, placeholder, suffixes, help);
  parser_->prefixes.insert(name);
}

void Arguments::required(const char* name, std::string& value, const char* help) {
  parser_->describe(name, "", help);
  parser_->app.add_option(name, value, help)->option_text(" ")->required();
}

void Arguments::required(const char* name, std::vector<std::string>& values, const char* help) {
  parser_->describe(name, "...", help);
  parser_->app.add_option(name, values, help)->option_text("...")->required();
}

void Arguments::parse() {
  if (parser_->help) throw Exit{0};
  CLI::App& app = parser_->app;
  std::vector<std::string> words;
  for (const char* word : parser_->words) {
    words.emplace_back(word);
    if (parser_->prefixes.contains(word)) words.emplace_back();  // or CLI11 would take the next word as the suffix
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    std::fputs(app.help().c_str(), stdout);
    throw Exit{0};
  } catch (const CLI::ParseError& error) {
    usage_error(std::string(error.what()) + "; see `" + app.get_name() + " --help`");
  }
}

}  // namespace sheen::cli
