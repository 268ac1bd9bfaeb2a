#include "dispatch_file.h"

#include <bit>
#include <random>
#include <sstream>

#include "platform/files.h"
#include "support/error.h"

namespace sheen::bench {
namespace {

// Each word is a normal float, and also two normal halves, between -1 and 1: special values would distort the time.
test::Buffer random_buffer(size_t words, std::mt19937& random) {
  test::Buffer buffer(words);
  for (uint32_t& word : buffer) word = (random() & 0x83FF83FF) | 0x38003800;
  return buffer;
}

std::vector<uint32_t> read_values(std::istream& line) {
  std::vector<uint32_t> values;
  for (std::string text; line >> text;) {
    const bool is_float = text.find('.') != std::string::npos;
    values.push_back(is_float ? std::bit_cast<uint32_t>(std::stof(text)) : static_cast<uint32_t>(std::stoul(text)));
  }
  return values;
}

}  // namespace

test::WordDispatch read_dispatch(const std::string& path) {
  test::WordDispatch dispatch;
  std::mt19937 random;
  std::istringstream text(read_file(path));
  for (std::string line; std::getline(text, line);) {
    std::istringstream words(line);
    std::string key;
    if (!(words >> key)) continue;
    const std::vector<uint32_t> values = read_values(words);
    if (key == "groups" && values.size() == dispatch.groups.size()) {
      std::ranges::copy(values, dispatch.groups.begin());
    } else if (key == "buffers") {
      for (const uint32_t size : values) dispatch.buffers.push_back(random_buffer(size, random));
    } else if (key == "push") {
      dispatch.push_constants = values;
    } else if (key == "constant" && values.size() == 2) {
      dispatch.constants[values[0]] = values[1];
    } else {
      fail("{}: expected `groups X Y Z`, `buffers WORDS...`, `push VALUE...` or `constant ID VALUE`, not `{}`", path,
           line);
    }
  }
  return dispatch;
}

}  // namespace sheen::bench
