#include "programs/common/arguments.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <set>

#include "sheen/diagnostic.h"

namespace sheen::cli {

void usage_error(const std::string& message) {
  std::fputs(to_string({.message = message}).c_str(), stderr);
  throw Exit{exit_usage};
}

unsigned parse_count(const char* option, const char* things, const std::string& text) {
  unsigned count = 0;
  const char* end = text.data() + text.size();
  if (const auto parsed = std::from_chars(text.data(), end, count); parsed.ec != std::errc() || parsed.ptr != end) {
    usage_error(std::string(option) + " takes a number of " + things + ", not '" + text + "'");
  }
  return count;
}

struct Arguments::Parser {
  CLI::App app;
  std::span<char*> words;
  std::set<std::string> prefixes;

  // Declaring every option would take a tenth of a small run, so CLI11 hears only of those that the words may name.
  bool needs(std::string_view names) const { return may_name(names) || may_name("-h,--help"); }

  bool may_name(std::string_view names) const {
    const std::string_view long_name = names.substr(names.rfind(',') + 1);
    return std::ranges::any_of(words, [&](std::string_view word) {
      if (word.starts_with("--")) return word.starts_with(long_name);
      return word.starts_with('-') && names[1] != '-' && word.find(names[1]) != std::string_view::npos;
    });
  }
};

Arguments::Arguments(const std::string& command, const char* summary, std::span<char*> words)
    : parser_(new Parser{CLI::App(summary, command), words}) {}

Arguments::~Arguments() = default;

void Arguments::section(const char* heading) { parser_->app.option_defaults()->group(heading); }

void Arguments::flag(const char* names, bool& value, const char* help) {
  if (parser_->needs(names)) parser_->app.add_flag(names, value, help);
}

void Arguments::option(const char* names, const char* placeholder, std::string& value, const char* help) {
  if (parser_->needs(names)) parser_->app.add_option(names, value, help)->option_text(placeholder);
}

void Arguments::repeated(const char* names, const char* placeholder, std::vector<std::string>& values, const char* help,
                         char separator) {
  if (!parser_->needs(names)) return;
  parser_->app.add_option(names, values, help)->option_text(placeholder)->allow_extra_args(false)->delimiter(separator);
}

void Arguments::prefix(const char* name, const char* placeholder, std::vector<std::string>& suffixes,
                       const char* help) {
  repeated(name, placeholder, suffixes, help);
  parser_->prefixes.insert(name);
}

void Arguments::required(const char* name, std::string& value, const char* help) {
  parser_->app.add_option(name, value, help)->option_text(" ")->required();
}

void Arguments::required(const char* name, std::vector<std::string>& values, const char* help) {
  parser_->app.add_option(name, values, help)->option_text("...")->required();
}

void Arguments::parse() {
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
