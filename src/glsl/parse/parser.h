// The parser, which descends recursively. Its parts are in expressions.cpp, declarations.cpp and so on.
#pragma once

#include <memory>
#include <optional>

#include "glsl/compilation.h"
#include "glsl/parse/keywords.h"
#include "glsl/source_map.h"
#include "support/small_vector.h"

namespace sheen::glsl::syntax {

// Thrown once a syntax error is reported, to the nearest construct whose end can be found.
struct SyntaxError {};

class Parser {
 public:
  explicit Parser(const Compilation& compilation);

  Unit unit();

 private:
  template <class T>
  using Items = SmallVector<T, 4>;

  // Counts one level of nesting while it lives.
  class Level {
   public:
    explicit Level(size_t& depth) : depth_(++depth) {}
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --depth_; }

   private:
    size_t& depth_;
  };

  // Tokens: parser.cpp. Looking ahead is safe as far as the End.
  const Token& peek(uint32_t ahead = 0) const { return tokens_[at_ + ahead]; }
  Location here() const { return {at_}; }
  Location advance() { return {at_++}; }
  bool is(TokenKind kind) const { return peek().kind == kind; }
  bool accept(TokenKind kind) { return is(kind) && advance(); }
  Keyword keyword(uint32_t ahead = 0) const { return keywords_[peek(ahead).name].keyword; }
  bool accept(Keyword word) { return keyword() == word && advance(); }
  bool is_identifier(uint32_t ahead = 0) const {
    return peek(ahead).kind == TokenKind::Identifier && keyword(ahead) <= Keyword::Reserved;
  }
  void expect(TokenKind kind);
  Name identifier(std::string_view what);
  const KeywordFacts& take_keyword();

  // Errors and recovery: parser.cpp.
  void report_expected(std::string_view what, Location where);
  [[noreturn]] void fail_expecting(std::string_view what);
  bool starts_line() const;
  bool braces_are_paired();
  uint32_t past_brackets(uint32_t ahead) const;
  void skip_construct(Location start);
  void skip_by_indentation(Location start);
  void skip_expression(Location start);
  void skip_token();

  template <class T>
  const T* make(const T& node) {
    return std::construct_at(compilation_.arena.allocate<T>(1), node);
  }
  template <class T, size_t Capacity>
  List<T> keep(const SmallVector<T, Capacity>& items) {
    T* const copy = compilation_.arena.allocate<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), copy);
    return {copy, items.size()};
  }

  // literals.cpp
  const Expression* number();
  const Expression* string();
  void read_integer(std::string_view text, Literal& literal);
  void read_float(std::string_view text, Literal& literal);

  // expressions.cpp
  const Expression* expression();
  const Expression* assignment();
  const Expression* conditional();
  const Expression* binary(int weakest);
  const Expression* unary();
  const Expression* postfix();
  const Expression* primary();
  const Expression* call();
  const Expression* initializer();
  const Expression* recovering(const Expression* (Parser::*read)());
  Expressions arguments();
  Level deeper_expression();
  void reach_depth(size_t depth);

  // types.cpp
  bool is_nonuniform_call() const;
  void accept_void_list();
  Qualifiers qualifiers();
  List<NamedValue> layout_list();
  const SpirvArguments* spirv_arguments();
  Attributes attributes();
  TypeSpecifier type_specifier();
  uint32_t length_of_type_name() const;
  ArraySizes array_sizes();

  // declarations.cpp
  bool starts_declaration() const;
  bool follows_unended_braces() const;
  const Declaration* declaration(Attributes leading_attributes, bool is_global);
  const Declaration* precision();
  const Declaration* names_after(Qualifiers given);
  const Declaration* block(Qualifiers given);
  const Declaration* function(Function head, bool is_global);
  const Variables* variables(Location start, Qualifiers given, const TypeSpecifier& type, bool are_members);
  const Struct* structure();
  List<const Variables*> members();
  Declarator declarator();
  Parameter parameter();

  // statements.cpp
  const Statement* statement();
  const Statement* statement_or_throw();
  const Statement* simple_statement();
  const Statement* nested_statement();
  const Compound* compound();
  const Statement* if_statement(Attributes given);
  const Statement* switch_statement(Attributes given);
  const Statement* loop(Attributes given);
  const Statement* case_label();
  const Statement* jump();
  const Expression* parenthesized();
  void loop_condition(Loop& result);
  Level deeper_statement();

  const Compilation& compilation_;
  const Names& names_;
  Messages& messages_;
  const Dialect& dialect_;
  const Keywords keywords_;
  const Token* tokens_;
  uint32_t at_ = 1;

  size_t expression_depth_ = 0;
  size_t deepest_ = 0;  // that the tree of the current operand reaches
  size_t statement_depth_ = 0;
  uint32_t quiet_until_ = 0;        // an error at this token or before would follow from the last
  std::optional<int> open_braces_;  // at the end of the shader; counted at the first error
  std::vector<Name> skipped_names_;
  std::vector<Name> reported_words_;  // reserved ones
};

}  // namespace sheen::glsl::syntax
