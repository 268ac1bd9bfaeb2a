#include "support/parse_number.h"

#include <gtest/gtest.h>

namespace sheen {
namespace {

TEST(ParseNumber, TakesOnlyWholeTextsInRange) {
  EXPECT_EQ(parse_c_integer("0x1F"), 31U);
  EXPECT_EQ(parse_c_integer("017"), 15U);
  EXPECT_EQ(parse_float("1e-45"), 0x1p-149F);
  EXPECT_EQ(parse_float("16777217.0000000001"), 16777218.0F);  // through a double it would round twice
  for (const char* bad : {"", "1x", " 1", "+1", "1e39", "1e-46", "0x1p0"}) EXPECT_FALSE(parse_float(bad)) << bad;
  for (const char* bad : {"", "0x", "08", "-1", "18446744073709551616"}) EXPECT_FALSE(parse_c_integer(bad)) << bad;
}

TEST(ParseNumber, ReadsHexFloats) {
  EXPECT_EQ(parse_hex_double("0x1.8p1"), 3);
  EXPECT_EQ(parse_hex_double("0X.4P+2"), 1);
  EXPECT_EQ(parse_hex_double("0x1p-1074"), 0x1p-1074);
  EXPECT_EQ(parse_hex_double("0x0.0p9"), 0);
  EXPECT_EQ(parse_hex_double("0x1.00000000000008p0"), 1);
  EXPECT_EQ(parse_hex_double("0x1.00000000000008000001p0"), 1 + 0x1p-52);
  EXPECT_EQ(parse_hex_double("0x1.00000000000018p0"), 1 + 0x1p-51);
  EXPECT_EQ(parse_hex_double("0x1.01p-1075"), 0x1p-1074);
  EXPECT_EQ(parse_hex_double("0x00f.fffffffffff8p1020"), 0xf.fffffffffff8p1020);
  EXPECT_FALSE(parse_hex_double("0x1p-1075"));
  EXPECT_FALSE(parse_hex_double("0x1.fffffffffffff8p1023"));
  for (const char* bad : {"1.8p1", "0x1.8", "0x.p1", "0x1.2.3p0", "0x-1p0", "0x1p", "0x1p+-1", "0x1p1024", "0x1p-1080"})
    EXPECT_FALSE(parse_hex_double(bad)) << bad;
}

}  // namespace
}  // namespace sheen
