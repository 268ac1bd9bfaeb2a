#include <gtest/gtest.h>

#include "glsl/limits.h"
#include "glsl/parse/parse.h"
#include "glsl/preprocess/preprocessor.h"
#include "unit/glsl/own_front_end.h"

namespace sheen::glsl {
namespace {

// With every operation in parentheses.
std::string bracketed(const syntax::Expression& node, const Names& names) {
  using Kind = syntax::ExpressionKind;
  const auto show = [&](const syntax::Expression* part) { return bracketed(*part, names); };
  switch (node.kind) {
    case Kind::Identifier: return std::string(names[node.as<syntax::Identifier>().name]);
    case Kind::Member:
      return formatted("{}.{}", show(node.as<syntax::Member>().base), names[node.as<syntax::Member>().name]);
    case Kind::Index:
      return formatted("{}[{}]", show(node.as<syntax::Index>().base), show(node.as<syntax::Index>().index));
    case Kind::Unary:
      return formatted("({}{})", spelling_of(node.as<syntax::Unary>().op), show(node.as<syntax::Unary>().operand));
    case Kind::Literal: {
      const auto& literal = node.as<syntax::Literal>();
      if (literal.type == syntax::LiteralType::String) return std::string(literal.text);
      return literal.type >= syntax::LiteralType::Float16 ? formatted("{:.2f}", literal.real)
                                                          : formatted("{}", literal.integer);
    }
    case Kind::Binary: {
      std::string text = show(node.as<syntax::Binary>().first);
      for (const auto& step : node.as<syntax::Binary>().steps) {
        text = formatted("({} {} {})", text, spelling_of(step.op), show(step.right));
      }
      return text;
    }
    case Kind::Assignment: {
      const auto& assignment = node.as<syntax::Assignment>();
      return formatted("({} {}= {})", show(assignment.target), spelling_of(assignment.op), show(assignment.value));
    }
    case Kind::Conditional: {
      const auto& choice = node.as<syntax::Conditional>();
      return formatted("({} ? {} : {})", show(choice.condition), show(choice.if_true), show(choice.if_false));
    }
    case Kind::Call: {
      const syntax::TypeSpecifier& callee = node.as<syntax::Call>().callee;
      return formatted("{}<{}>[{}]({})", names[callee.name], callee.parameters.size(), callee.array_sizes.size(),
                       node.as<syntax::Call>().arguments.size());
    }
    default: return "?";
  }
}

// Parses `float x = EXPRESSION;`.
std::string tree_of(const std::string& expression) {
  const TestSource source{"#extension GL_EXT_debug_printf : enable\nfloat x = " + expression + ";"};
  return source.through([](const Settings& settings) {
    Arena arena;
    Names names;
    SourceMap sources(names);
    Messages messages(sources);
    Dialect dialect(messages);
    Preprocessor preprocessor{settings, names, sources, messages, dialect};
    run(preprocessor);
    try {
      const syntax::Unit unit = parse({arena, names, sources, messages, dialect, settings.options, settings.extras});
      if (messages.failed()) return messages.take()[0].message;
      return bracketed(*unit.declarations[0]->as<syntax::Variables>().declarators[0].initializer, names);
    } catch (const GiveUp&) {
      return messages.take()[0].message;
    }
  });
}

TEST(GlslParser, FollowsPrecedence) {
  EXPECT_EQ(tree_of("a - b - c * d % e + f"), "(((a - b) - ((c * d) % e)) + f)");
  EXPECT_EQ(tree_of("a || b ^^ c && d | e ^ f & g == h < i << j + k"),
            "(a || (b ^^ (c && (d | (e ^ (f & (g == (h < (i << (j + k))))))))))");
  EXPECT_EQ(tree_of("a = b <<= c ? d, e : f ? g : h = i"), "(a = (b <<= (c ? (d , e) : (f ? g : (h = i)))))");
  EXPECT_EQ(tree_of("-~a[i].x++ * b"), "((-(~(++a[i].x))) * b)");
}

TEST(GlslParser, TellsConstructorsFromIndicesAndComparisons) {
  EXPECT_EQ(tree_of("S[2][](a, b)"), "S<0>[2](2)");
  EXPECT_EQ(tree_of("s[f(void)]"), "s[f<0>[0](0)]");
  EXPECT_EQ(tree_of("coopmat<float, 3, (a > b ? 8 : 16), n + 1, 0>(x)"), "coopmat<5>[0](1)");
  EXPECT_EQ(tree_of("vector < a > (b)"), "((vector < a) > b)");
}

TEST(GlslParser, ReadsLiterals) {
  EXPECT_EQ(tree_of("0x1e+017 + 4294967295u"), "((30 + 15) + 4294967295)");
  EXPECT_EQ(tree_of("1.e2 + .25F + 09.5lf + 5E-1 + 1e999"), "((((100.00 + 0.25) + 9.50) + 0.50) + inf)");
  EXPECT_EQ(tree_of(R"("a\n\x41\101\"")"), "a\nAA\"");
  EXPECT_EQ(tree_of("4294967296"), "4294967296 does not fit in 32 bits");
  EXPECT_EQ(tree_of("1f"), "a float needs a point, as in 1.0");
  EXPECT_EQ(tree_of("09"), "'09' starts with 0, so it is octal and cannot hold an 8 or 9");
  EXPECT_EQ(tree_of("0x"), "'0x' is not a number");
  EXPECT_EQ(tree_of("1ul"),
            "a 64-bit literal needs `#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require`");
}

TEST(GlslParser, LimitsTheDepthOfTheTreeHoweverItIsWritten) {
  const std::string refusal = "the expression nests deeper than the limit of 1000";
  const size_t many = limits::expression_depth + 1;
  EXPECT_EQ(tree_of(times(many - 1, "(") + "a" + times(many - 1, ")")), "a");
  for (const char* prefix : {"(", "- ", "f(", "a[", "a = ", "a ? b : ", "{"})
    EXPECT_EQ(tree_of(times(many, prefix)), refusal);
  EXPECT_EQ(tree_of("a" + times(many, ".x")), refusal);
  EXPECT_EQ(tree_of(times(30, "(a + ") + "a" + times(30, ")" + times(40, ".x"))), refusal);
}

using Lines = std::vector<std::string>;
Lines messages_for(const std::string& text) { return summaries_of(TestSource{text}.compiled().diagnostics); }

TEST(GlslRecovery, ReportsEachMistakeOnce) {
  EXPECT_EQ(messages_for("void main() {\n"
                         "  float a = 1.0\n"
                         "  float b = a + * 2.0;\n"
                         "  if (a > ) { b = c; }\n"
                         "  for (int i = 0; i < 2 i++) { a += b; }\n"
                         "  b = max(a, b;\n"
                         "  a = b @ 2.0;\n"
                         "}\n"),
            (Lines{"2:13 expected ';' after '1.0'", "3:17 expected an expression, not '*'",
                   "4:11 expected an expression, not ')'", "4:19 'c' is not declared", "5:25 expected ';', not 'i'",
                   "6:15 expected ')', not ';'", "7:9 GLSL has no use for the character '@'"}));
}

TEST(GlslRecovery, SaysNothingOfWhatAFailedDeclarationDeclares) {
  EXPECT_EQ(messages_for("struct S { float a b; float c; };\n"
                         "float f(float x,) { return x; }\n"
                         "void main() { S s; s.c = f(1.0); }\n"),
            (Lines{"1:20 expected ';', not 'b'", "2:17 expected a type, not ')'"}));
}

TEST(GlslRecovery, FindsTheEndsOfBraces) {
  EXPECT_EQ(messages_for("struct S { float a; }\nS s;\nvoid main() { s.a = 1.0; }"),
            Lines{"1:21 expected ';' after '}'"});
  EXPECT_EQ(messages_for("float f() { if (true) { return 1.0;\n}\nvoid main() { f(); }"),
            Lines{"3:6 a function cannot be defined inside another; is a '}' missing above?"});
  EXPECT_EQ(messages_for("void main() { int a; }\na = 1;\na = 2;\nreturn;\n}"), Lines{"2:3 expected a name, not '='"});
  EXPECT_EQ(messages_for("float f()\n  float a = 1.0;\n  return a;\n}\nvoid main() { f(); b; }"),
            (Lines{"2:3 expected '{' or ';', not 'float'", "5:20 'b' is not declared"}));
  EXPECT_EQ(messages_for("struct S {\n  float a;\n;\nS s;\nvoid main() { s.a = 1.0; }"),
            Lines{"3:1 expected a type, not ';'"});
  EXPECT_EQ(messages_for("void main() { {"), Lines{"1:15 this '{' is never closed"});
}

TEST(GlslRecovery, ReportsAReservedWordAndAMissingExtensionOnce) {
  EXPECT_EQ(messages_for("void main() { float half = 0.5; half *= half; }"), Lines{"1:21 'half' is a reserved word"});
  EXPECT_EQ(messages_for("void main() { int a = nonuniformEXT(1), b = nonuniformEXT(a); }"),
            Lines{"1:23 'nonuniformEXT' needs `#extension GL_EXT_nonuniform_qualifier : require`"});
}

TEST(GlslRecovery, StopsAtTheLimitOfErrors) {
  const Lines lines = messages_for("void main() {\n" + times(10'000, "int 1;\n") + "}");
  EXPECT_EQ(lines.size(), limits::messages + 1);
  EXPECT_EQ(lines.back(), "0:0 stopped after too many errors");
}

TEST(GlslParser, KnowsTheKeywordsOfEachDialect) {
  EXPECT_EQ(messages_for("#version 330\nvoid main() { int sample, buffer, precise, demote; }"), Lines{});
  EXPECT_EQ(messages_for("#version 450\nvoid main() { int sample; }"),
            Lines{"2:19 expected a name, not the keyword 'sample'"});
}

TEST(GlslHandOver, NeedsAnExtensionThatIsBothEnabledAndUsed) {
  const auto is_handed_over = [](const std::string& text, const char* target = "vulkan1.3") {
    return TestSource{text, {.stage = "frag"}, {}, target}.compiled().is_handed_over;
  };
  const std::string enable = "#extension GL_QCOM_image_processing : enable\n";
  const std::string use = "void main() { textureBoxFilterQCOM(); }\n";
  EXPECT_TRUE(is_handed_over(enable + use));
  EXPECT_TRUE(is_handed_over("void main() {}", "opengl"));
  EXPECT_FALSE(is_handed_over(use));
  EXPECT_FALSE(is_handed_over(enable + "void main() { unknown(); }"));
  EXPECT_FALSE(is_handed_over(enable + "#if 0\n" + use + "#endif\n"));
  EXPECT_FALSE(is_handed_over(enable + "#extension GL_QCOM_image_processing : disable\n" + use));
  EXPECT_EQ(messages_for(enable + use),
            Lines{"2:15 GL_QCOM_image_processing needs glslang, which --front-end=sheen rules out"});
}

}  // namespace
}  // namespace sheen::glsl
