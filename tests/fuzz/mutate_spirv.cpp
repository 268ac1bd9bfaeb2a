// Changes whole words and instructions. Nearly any change of bytes breaks a module so that the reader stops at once.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace {

constexpr size_t header_words = 5;
constexpr size_t bound_word = 3;

using Instruction = std::vector<uint32_t>;

// Empty if the lengths do not add up.
std::vector<Instruction> split(const std::vector<uint32_t>& words) {
  std::vector<Instruction> module;
  for (size_t at = header_words; at < words.size(); at += words[at] >> 16) {
    if (words[at] >> 16 == 0 || words[at] >> 16 > words.size() - at) return {};
    module.emplace_back(&words[at], &words[at] + (words[at] >> 16));
  }
  return module;
}

void mutate(std::vector<Instruction>& module, uint32_t& bound, std::minstd_rand& random) {
  const auto below = [&](size_t count) { return static_cast<uint32_t>(random() % count); };
  const size_t at = below(module.size());
  Instruction& inst = module[at];
  Instruction other = module[below(2) == 0 ? below(module.size()) : at - below(std::min<size_t>(at + 1, 8))];
  const size_t run_end = std::min(at + 1 + below(24), module.size());
  const size_t place = below(inst.size());
  uint32_t& word = inst[place];
  switch (below(14)) {
    case 0: word = below(bound + 1ULL); break;
    case 1: word += below(9) - 4; break;
    case 2: word ^= 1U << below(32); break;
    case 3: word = below(2) == 0 ? below(5) : ~0U >> below(2); break;
    case 4: inst[0] = below(2) == 0 ? other[0] : below(below(4) == 0 ? 6500 : 410); break;
    case 5: inst.resize(inst.size() > 1 && below(2) == 0 ? inst.size() - 1 : inst.size() + 1, other.back()); break;
    case 6: std::swap(inst, module[below(module.size())]); break;
    case 7: module.erase(module.begin() + at); break;
    case 8:  // a copy with a result of its own
      if (other.size() > 2) other[2] = bound++;
      module.insert(module.begin() + at, other);
      break;
    case 9: word = other[std::min(place, other.size() - 1)]; break;
    case 10: module.erase(module.begin() + at, module.begin() + run_end); break;
    case 11:
      std::rotate(module.begin() + at, module.begin() + at + below(run_end - at), module.begin() + run_end);
      break;
    default: inst[inst.size() - 1 - below((inst.size() + 1) / 2)] = other[std::min<size_t>(2, other.size() - 1)]; break;
  }
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<uint32_t> words(size / sizeof(uint32_t));
  std::copy_n(data, words.size() * sizeof(uint32_t), reinterpret_cast<uint8_t*>(words.data()));
  std::vector<Instruction> module = split(words);
  if (module.empty() || random() % 16 == 0) return LLVMFuzzerMutate(data, size, max_size);

  mutate(module, words[bound_word], random);
  words[2] = static_cast<uint32_t>(random() % 4);  // the level
  words.resize(header_words);
  for (Instruction& inst : module) {
    inst[0] = static_cast<uint32_t>(inst.size() << 16 | (inst[0] & 0xFFFF));
    words.insert(words.end(), inst.begin(), inst.end());
  }
  size = std::min(words.size() * sizeof(uint32_t), max_size);
  std::memcpy(data, words.data(), size);
  return size;
}
// NOLINTEND(readability-identifier-naming)
