#include "support/hash_stack.h"

#include <gtest/gtest.h>

namespace sheen {
namespace {

bool holds(HashStack<uint32_t>& table, uint32_t item) {
  return table.find(item % 7, [&](uint32_t entry) { return entry == item; }) != nullptr;
}

TEST(HashStack, TruncateForgetsOnlyTheNewestEntriesEvenAfterGrowing) {
  HashStack<uint32_t> table;
  for (uint32_t item = 0; item < 1000; ++item) table.push(item % 7, item);
  table.truncate(10);
  for (uint32_t item = 0; item < 1000; ++item) EXPECT_EQ(holds(table, item), item < 10) << item;
}

}  // namespace
}  // namespace sheen
