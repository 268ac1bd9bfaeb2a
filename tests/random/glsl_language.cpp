// What tries a front end more than an optimiser: side effects inside expressions, implicit conversions and layouts.
#include "random/glsl_generator.h"

namespace sheen::test {
namespace {

// Each struct fills a slot, so these blocks are other views of the output, and of the input.
constexpr const char* language_declarations = R"(#extension GL_EXT_scalar_block_layout : require
struct Tight { Mixed mixed; bvec2 flags; uvec3 rest; };
struct Loose { Mixed mixed; bool flags[4]; };
struct Rows { mat3 matrix; bvec4 flags; };
struct Wide { int numbers[3]; Pair pair; };
layout(binding = 1, scalar) buffer Tights { Tight tights[]; };
layout(binding = 2, std430) buffer Looses { Loose looses[]; };
layout(binding = 3, std140, row_major) buffer RowMajor { Rows rows[]; };
layout(binding = 3, std430, column_major) buffer ColumnMajor { Rows columns[]; };
layout(binding = 1, std140) buffer Wides { Wide wides[]; };
layout(binding = 0, std140) readonly buffer WideInputs { Wide wide_inputs[]; };
void give(out int result, int value) { result = value - 3; }
void give(out ivec2 result, ivec2 value) { result = value.yx; }
int bump(inout uvec2 pair) { pair = uvec2(pair.y + 1u, pair.x); return int(pair.x); }
uint rank(int value) { return uint(value) + 1u; }
uint rank(int64_t value) { return uint(value) + 2u; }
uint rank(double value) { return uint(int(value)) + 3u; }
)";

struct LanguageForm {
  std::string_view kinds;  // empty for any type
  std::string_view shapes;
  std::string_view text;
};

// Floats do not grow here, so that each is still small when it is stored.
constexpr LanguageForm pure_forms[] = {
    {"uIU", "sv", "($a + $i)"},
    {"uIU", "sv", "($i * $a)"},
    {"uIU", "v", "($i.x - $a)"},
    {"IU", "sv", "($u ^ $a)"},
    {"IU", "sv", "($a >> ($i & 31))"},
    {"uIU", "sv", "($p ? $i : $a)"},
    {"iuIU", "s", "$T(int16_t($a) + uint8_t($b))"},
    {"iuIU", "s", "$T(int8_t($a) * uint16_t($b))"},
    {"iuIU", "s", "($a + int8_t($b))"},
    {"iuIU", "s", "($a | uint16_t($b))"},
    {"iuIU", "sv", "($k * $j + ($k >> 3) - ($j / 7))"},
    {"u", "s", "rank(int16_t($a))"},
    {"u", "s", "rank($f)"},
    {"u", "s", "rank(int64_t($a))"},
    {"f", "sv", "($p ? ($u & 7u) : $a)"},
    {"f", "sv", "max($a, $i & 7)"},
    {"f", "s", "float($a * 0.5lf + ($i & 7))"},
    {"f", "s", "float(float16_t($i & 7) - int8_t($u & 7u))"},
    {"f", "s", "(0.1 * 30.0 + 1.0 / 3.0 * $k)"},
    {"f", "v", "$T(mat2($M))"},
    {"f", "m", "$T($s.y)"},
    {"f", "m", "$T(mat4x2($a))"},
    {"f", "m", "$T(mat2x4($s.xy, $t.x, $s.yx, $n & 7u, $p, $t.y))"},
    {"f", "m", "(($a - $s.x) / 2)"},
    {"iuIUfb", "s", "($a).xxx[$n % 3u]"},
    {"iuIUfb", "s", "$w.yxy[$n % 3u]"},
    {"iuIUfb", "s", "$w.yx.yyx.z"},
    {"iuIUfb", "s", "$T($w)"},
    {"iuIUfb", "s", "$T[]($a, $k, $b)[$n % 3u]"},
    {"iuIUb", "v", "$T(ivec4($p, $n, $i.xy))"},
    {"b", "s", "($i < $u)"},
    {"b", "s", "($l >= $i)"},
    {"b", "s", "($f != ($i & 3))"},
    {"b", "s", "($a ^^ $b)"},
    {"b", "sv", "$T($f)"},
    {"", "svmar", "($p ? $a : $q ? $k : $b)"},
};

constexpr LanguageForm effect_forms[] = {
    {"", "svmar", "($d = $a)"},
    {"", "svmar", "($d = $e = $a)"},
    {"", "svmar", "($o++, $a)"},
    {"", "svmar", "($p ? ($d = $a) : $d)"},
    {"iuIU", "sv", "($d += $a)"},
    {"iuIU", "sv", "($d *= $d++)"},
    {"iuIU", "sv", "($d <<= $n & 7u)"},
    {"iuIU", "sv", "($d++ * $d)"},
    {"iuIU", "sv", "($d - --$d)"},
    {"iuIU", "sv", "($d ^ ($d = $a))"},
    {"iuIU", "sv", "min($d--, $d)"},
    {"iuIU", "v", "$T($d.x++, $d.xyx)"},
    {"iuIU", "v", "($d.yx += $a.xy, $d)"},
    {"iuIU", "v", "($d[$o++ & 1u] -= $s, $d)"},
    {"iuIU", "v", "($d.yx[$n & 1u] = $s, $d)"},
    {"uIU", "sv", "($d = $i)"},
    {"uIU", "sv", "($d -= $i)"},
    {"uIU", "s", "(give($d, $i), $d)"},
    {"uIU", "v", "(give($d.yx, $i.xy), $d)"},
    {"u", "v", "($d + bump($d.yx) + $d)"},
    {"f", "s", "(give($d, $i & 7), $d)"},
    {"f", "svm", "($d = $k, $d++, --$d)"},
    {"b", "s", "($a && ($o++ & 1u) == 0u)"},
    {"b", "s", "($a || ($d = $b))"},
};

struct LanguageStatement {
  std::string_view type;  // empty for any
  std::string_view text;
};

// A float is read only where one has just been written. glslang makes invalid code if a bool in a block is swizzled,
// compared inside a struct or copied inside an array or to another block.
constexpr LanguageStatement language_statements[] = {
    {"", "$o += uint($a == $b) + 2u * uint($a != $c);\n"},
    {"", "{\nconst $T $N = $k;\n$o += uint($N == $j) + 2u * uint($N != $a);\n}\n"},
    {"Mixed", "tights[id].mixed = $a;\n{\n$T $N = tights[id].mixed;\n$o += uint($N == $k) + uint($N.m1);\n}\n"},
    {"Mixed", "looses[id].mixed = $a;\n{\n$T $N = looses[id].mixed;\ntights[id].mixed = $N;\n}\n"},
    {"bvec2", "tights[id].flags = $a.yx;\n$o += uint(tights[id].flags[$n & 1u]);\n"},
    {"bvec4", "rows[id].flags = not($a);\n$o += uint(looses[id].flags[$n & 3u]);\n"},
    {"mat3", "rows[id].matrix = $a;\nrows[id].matrix[$n % 3u].zx = $s.xy;\n$o += uint(int(rows[id].matrix[2][1]));\n"},
    {"mat3", "rows[id] = Rows($a, bvec4($p));\n{\nRows $N = rows[id];\ncolumns[id] = $N;\n}\n"},
    {"int[3]", "wides[id].numbers = $a;\ntights[id].mixed.m2 = wides[id].numbers;\n"},
    {"Pair", "{\nWide $N = wide_inputs[id];\n$N.pair = $a;\nwides[id] = $N;\n$o += uint(wides.length());\n}\n"},
    {"uint",
     "{\nconst uint $N = (given << 2) / 5u + uint(given > 3) * $k;\n$d += ivec2($N, -int(given)).yx[$n & 1u];\n}\n"},
    {"uint", "{\nuint $N[given + 1];\n$N[given] = $a;\n$d ^= $N[$N.length() - 1];\n}\n"},
};

bool suits(const LanguageForm& form, const GlslType& type) {
  return (form.kinds.empty() || (type.kind != 0 && form.kinds.find(type.kind) != std::string_view::npos)) &&
         form.shapes.find("svmar"[static_cast<size_t>(type.shape)]) != std::string_view::npos;
}

}  // namespace

void GlslGenerator::add_language_kinds() {
  dialect_.declarations += language_declarations;
  const auto make = [](GlslGenerator& self) {
    const LanguageStatement form = self.random_.pick(language_statements);
    return self.statement(form.text, form.type.empty() ? self.any_type() : glsl_type(form.type));
  };
  dialect_.statements.push_back({30, make});
}

Node GlslGenerator::language_operation(const GlslType& type, uint32_t depth) {
  const bool may_write = !context_.pure && place(type, true, 0) && random_.percent(60);
  for (;;) {
    const LanguageForm form = may_write ? random_.pick(effect_forms) : random_.pick(pure_forms);
    if (suits(form, type)) return fill(form.text, type, {depth});
  }
}

}  // namespace sheen::test
