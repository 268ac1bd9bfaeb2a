#include <gtest/gtest.h>

#include <vector>

#include "support/id.h"
#include "support/side_table.h"

namespace sheen {
namespace {

TEST(ShortLists, EveryItemIsTestedAndCopiedWhateverTheLength) {
  std::vector<Id> ids;
  for (uint32_t count = 0; count < 7; ids.push_back(Id{++count})) {
    for (uint32_t wanted = 1; wanted < 8; ++wanted)
      EXPECT_EQ(any_id(ids, [&](Id id) { return id.index == wanted; }), wanted <= count) << count << " " << wanted;
    std::vector<Id> copy(count + 1);
    copy_short(Ids(ids), copy.data());
    EXPECT_FALSE(copy.back());
    copy.pop_back();
    EXPECT_EQ(copy, ids);
  }
}

TEST(SideTable, AWriteShowsInNoOtherPageOrTable) {
  SideTable<uint32_t> one;
  SideTable<uint32_t> other;
  one[Id{5}] = 1;
  other[Id{6}] = 2;
  one[Id{1024 + 7}] = 3;
  for (uint32_t index = 0; index < 20'000; ++index) {
    EXPECT_EQ(one.get(Id{index}), index == 5 ? 1U : index == 1024 + 7 ? 3U : 0U);
    EXPECT_EQ(other.get(Id{index}), index == 6 ? 2U : 0U);
  }
}

}  // namespace
}  // namespace sheen
