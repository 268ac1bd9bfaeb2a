// A specialisation constant may lengthen an array only as far as there is room.

#include "end_to_end/shell.h"
#include "sheen/specialize.h"

namespace sheen::test {
namespace {

TEST(SpecializedArrays, MayNotOverlapWhatFollows) {
  for (const auto& [declaration, longest] : std::initializer_list<std::pair<std::string, uint64_t>>{
           {"layout(binding = 0) buffer B { float a[N]; vec4 after; };", 4},
           {"layout(binding = 0) uniform B { mat3 a[N]; float after; };", 2},
           {"struct S { vec2 a[N]; };\nlayout(binding = 0) buffer B { S s; float after; };", 2},
           {"struct S { vec2 a[N]; };\nlayout(binding = 0) buffer B { S s[]; };", 2},
           {"layout(location = 0) out vec4 a[N];\nlayout(location = 3) out float after;", 3}}) {
    SCOPED_TRACE(declaration);
    const std::string source = "layout(constant_id = 0) const int N = 2;\n" + declaration + "\nvoid main() {}";
    const PreparedModule module = PreparedModule::read("a.vert", source);
    const SpecBits fits{0, longest};
    const SpecBits too_long{0, longest + 1};
    EXPECT_NO_THROW(compile_checked("a.spv", module.specialize({&fits, 1}).output, {.level = Level::Off}));
    const Result refused = module.specialize({&too_long, 1});
    ASSERT_FALSE(refused.ok);
    EXPECT_TRUE(holds(refused.diagnostics.back().message, "overlap"));
  }
}

}  // namespace
}  // namespace sheen::test
