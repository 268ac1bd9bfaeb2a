// What the programs here print about a module and a log: only what must not depend on the library behind them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

// The version, the entry point, the debug information, and the places of variables and members.
inline std::string summary_of(const std::vector<uint32_t>& words) {
  enum : uint32_t {
    Name = 5,
    MemberName = 6,
    Line = 8,
    Import = 11,
    EntryPoint = 15,
    Decorate = 71,
    MemberDecorate = 72
  };
  constexpr uint32_t offset = 35;
  const std::map<uint32_t, std::string> places{{30, "location"}, {33, "binding"}, {34, "set"}};
  if (words.size() < 5) return "no module";
  std::map<uint32_t, std::string> names;
  std::map<std::pair<uint32_t, uint32_t>, std::string> members;
  std::set<std::string> facts;
  for (size_t at = 5; at < words.size(); at += words[at] >> 16) {
    const uint32_t* const operands = &words[at] + 1;
    const auto text = [&](size_t index) { return std::string(reinterpret_cast<const char*>(operands + index)); };
    const uint32_t op = words[at] & 0xFFFF;
    if (op == Name) names[operands[0]] = text(1);
    if (op == MemberName) members[{operands[0], operands[1]}] = text(2);
    if (op == Line) facts.insert("lines");
    if (op == Import && text(1).find("DebugInfo") != std::string::npos) facts.insert("debug-info");
    if (op == EntryPoint) facts.insert("entry=" + text(2) + "/" + std::to_string(operands[0]));
    if (op == Decorate && places.contains(operands[1]))
      facts.insert(names[operands[0]] + "." + places.at(operands[1]) + "=" + std::to_string(operands[2]));
    if (op == MemberDecorate && operands[2] == offset)
      facts.insert(members[{operands[0], operands[1]}] + "@" + std::to_string(operands[3]));
  }
  std::string summary = "1." + std::to_string(words[1] >> 8 & 0xFF);
  for (const std::string& fact : facts) summary += " " + fact;
  return summary;
}

// The first line of a log, up to the colon that ends its `fields`.
inline std::string start_of(const std::string& log, int fields) {
  std::istringstream line(log.substr(0, log.find('\n')));
  std::string start;
  for (std::string field; fields-- > 0 && std::getline(line, field, ':');) start += field + ":";
  return start;
}
