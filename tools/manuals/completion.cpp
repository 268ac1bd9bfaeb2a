#include <algorithm>
#include <map>
#include <sstream>

#include "manual.h"
#include "support/format.h"
#include "support/source_text.h"

namespace sheen::manuals {
namespace {

struct Flag {
  std::string name;     // ends in "=" if its value is joined to it
  std::string value;    // the placeholder of the next word, if it takes that
  std::string choices;  // for that word, between spaces
  bool takes_file;
  std::string text;
};

// In the forms "-o, --output FILE", "--device cpu|vulkan", "--target-env=ENV" and "-DNAME[=VALUE]".
void add_flags(const Help::Item& item, std::vector<Flag>& flags) {
  std::vector<std::string> names;
  std::string value;
  std::istringstream words(escaped(item.usage, ",", ""));
  for (std::string word; words >> word;) {
    if (!word.starts_with('-')) {
      value = word;
      continue;
    }
    word = word.substr(0, word.find('['));
    if (const size_t equals = word.find('='); equals != std::string::npos) word.resize(equals + 1);
    if (word.ends_with("NAME")) word.resize(word.size() - 4);
    if (word.find("KIND") == std::string::npos) names.push_back(word);  // that is a family of flags
  }
  const std::string choices = value.find('|') != std::string::npos ? escaped(value, "|", " ") : "";
  const bool takes_file = item.usage.ends_with("FILE") || item.usage.ends_with("FOLDER");
  for (const std::string& name : names) flags.push_back({name, value, choices, takes_file, item.text});
}

std::vector<Flag> flags_of(const Command& command) {
  std::vector<Flag> flags;
  for (const Help::Section& section : command.help.sections) {
    for (const Help::Item& item : section.items) add_flags(item, flags);
  }
  return flags;
}

// The words that may follow on the way to a command: at first (under ""), and after the first of two.
std::map<std::string, std::string> next_words(const Program& program) {
  std::map<std::string, std::string> next;
  for (const auto& [name, help] : program.commands) {
    const std::string first = name.substr(0, name.find(' '));
    if (!name.empty() && !next.contains(first)) next[""] += ' ' + first;
    if (first != name) next[first] += name.substr(first.size());
  }
  return next;
}

std::string for_shell(std::string_view text) { return '\'' + escaped(text, "'", "'\\''") + '\''; }
std::string for_fish(std::string_view text) { return '\'' + escaped(text, "\\'", "\\{}") + '\''; }

}  // namespace

std::string bash_completion(const Program& program) {
  std::string cases;
  for (const auto& [before, words] : next_words(program))
    cases +=
        formatted("    '{} ') words='{}{}' ;;\n", before, trimmed(words), before.empty() ? " --help --version" : "");
  for (const Command& command : program.commands) {
    std::string names;
    for (const Flag& flag : flags_of(command)) {
      names += ' ' + flag.name;
      if (!flag.choices.empty())
        cases += formatted("    '{}'*'{} ') words='{}' ;;\n", command.name, flag.name, flag.choices);
    }
    cases += formatted("    '{}'*) [[ $current == -* ]] && words='{}' ;;\n", command.name, trimmed(names));
  }
  return formatted(R"(_{0}() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=
  case "${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{1}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  if [[ ${{COMPREPLY[*]}} == *= ]]; then compopt -o nospace; fi
}}
complete -o default -F _{0} {2}
)",
                   escaped(program.name, "-", "_"), cases, program.name);
}

std::string zsh_completion(const Program& program) {
  std::string script = formatted("#compdef {}\n\ncase \"${{words[2,CURRENT-1]}} \" in\n", program.name);
  for (const auto& [before, words] : next_words(program)) script += formatted("  '{} ') compadd{} ;;\n", before, words);
  for (const Command& command : program.commands) {
    script += formatted("  '{0}'*)\n    shift {1} words; (( CURRENT -= {1} ))\n    _arguments \\\n", command.name,
                        command.name.empty() ? 0 : 1 + std::ranges::count(command.name, ' '));
    for (const Flag& flag : flags_of(command)) {
      const bool is_joined = flag.name.ends_with('=');
      std::string rule = formatted("*{}{}[{}]", flag.name, is_joined ? "-" : "", escaped(flag.text, "[]", "\\{}"));
      if (is_joined || !flag.value.empty())
        rule += ":value:" + (!flag.choices.empty() ? '(' + flag.choices + ')' : flag.takes_file ? "_files" : " ");
      script += formatted("      {} \\\n", for_shell(rule));
    }
    script += "      '*:file:_files' ;;\n";
  }
  return script + "esac\n";
}

std::string fish_completion(const Program& program) {
  std::string script;
  for (const Command& command : program.commands) {
    std::string start = "complete -c " + program.name;
    std::string condition = "__fish_use_subcommand";
    std::istringstream words(command.name);
    for (std::string word; words >> word;) {
      script += formatted("{} -f -n '{}' -a {}{}\n", start, condition, word,
                          command.name.ends_with(word) ? " -d " + for_fish(command.help.summary) : "");
      start += formatted(" -n '__fish_seen_subcommand_from {}'", word);
      condition = "not __fish_seen_subcommand_from" + next_words(program)[word];
    }
    for (const Flag& flag : flags_of(command)) {
      std::string_view name = std::string_view(flag.name).substr(1, flag.name.find('=') - 1);
      const char kind = take_prefix(name, "-") ? 'l' : name.size() == 1 ? 's' : 'o';
      script += formatted("{} -{} '{}'{}{} -d {}\n", start, kind, name,
                          flag.value.empty() ? ""
                          : flag.takes_file  ? " -r"
                                             : " -x",
                          flag.choices.empty() ? "" : " -a " + for_fish(flag.choices), for_fish(flag.text));
    }
  }
  return script;
}

}  // namespace sheen::manuals
