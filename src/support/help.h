// What a program or a command says about itself, for --help, the man pages and the shells' completion.
#pragma once

#include <string>
#include <vector>

namespace sheen {

struct Help {
  struct Item {
    std::string usage;  // such as "-o, --output FILE", or "INPUT"
    std::string text;
  };
  struct Section {
    std::string heading;
    std::vector<Item> items;
  };

  std::string usage;
  std::string summary;
  std::vector<Section> sections;
};

// Each item's text starts at `column`, on the next line if need be.
std::string to_string(const Help& help, size_t column);

}  // namespace sheen
