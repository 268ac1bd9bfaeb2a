// Optimisation levels and the passes that can be named.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sheen {

enum class Level : uint8_t { Off, Speed, Size };

struct PassSummary {
  std::string_view name;
  std::string_view summary;
};

// Every pass that can be named, in a fixed order.
std::vector<PassSummary> list_passes();

// Wherever a pass is named, it may be given arguments: "lower-io(modes=input+output)".
// A pass's arguments with their defaults, as "key=value,key=value". Empty if it takes none.
std::string describe_arguments(std::string_view pass);
// Splits the value of --passes at the commas between passes.
std::vector<std::string> split_pass_list(std::string_view list);

}  // namespace sheen
