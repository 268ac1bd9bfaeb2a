// The words, numbers and lines of a script.
#pragma once

#include <initializer_list>

#include "execute/scripts/script.h"

namespace sheen::script {

// A statement ends with its line, unless a backslash continues it. '#' starts a comment.
class Reader {
 public:
  // `text` must be clean_text, and outlive the reader.
  Reader(std::string path, std::string_view text, std::vector<Diagnostic>& warnings, size_t most_bytes = 0)
      : path_(std::move(path)), text_(text), rest_(text), warnings_(warnings), most_bytes_(most_bytes) {}

  const std::string& path() const { return path_; }
  uint32_t line() const { return line_; }

  // Goes past blank lines and comments. False at the end of the text.
  bool next_statement();
  void end_statement();
  // Takes the END of a block that began on line `start`, if it comes next. The text must not end first.
  bool take_end(std::string_view block, uint32_t start);
  // The whole lines before the first that `is_last` accepts, or else before the end of the text.
  std::string_view take_lines(bool (*is_last)(std::string_view line));

  // Empty at the end of a statement.
  std::string_view peek();
  bool at_end() { return peek().empty(); }
  bool at_number();
  bool take(std::string_view keyword);
  void expect(std::string_view keyword) { choice({keyword}); }
  // `what` is for the message if it is missing: "a buffer's name".
  std::string_view word(std::string_view what);
  // A word, or anything between double quotes.
  std::string_view file_name();
  // The index of the keyword that comes next.
  size_t choice(std::initializer_list<std::string_view> keywords);
  uint32_t count(std::string_view what, uint32_t least = 0, uint32_t most = ~0U);
  // With or without "0x".
  uint8_t hexadecimal_byte();
  double real(std::string_view what);
  Value value(NumberType type);
  // The rest of the statement: at least one.
  std::vector<Value> values(const DataType& type);
  Tolerances tolerances();

  // Counts memory that a statement is about to take. A few words can ask for any amount, or double what is there.
  void spend(double bytes);
  template <class Element>
  void spend_on_copy(const std::vector<Element>& list) {
    spend(static_cast<double>(list.size() * sizeof(Element)));
  }
  void grow(run::Memory& memory, size_t size);
  // Goes on with the same memory in another file.
  Reader in_file(std::string path, std::string_view text) const;

  void blame_line(uint32_t line) {
    word_line_ = line;
    word_column_ = 0;
  }
  // Blames the word that was looked at last.
  template <class... Arguments>
  [[noreturn]] void reject(fmt::format_string<const Arguments&...> pattern, const Arguments&... arguments) const {
    throw_error(format_arguments(pattern.get(), fmt::make_format_args(arguments...)), word_line_, word_column_);
  }
  [[noreturn]] void reject_line(uint32_t line, const std::string& message) const { throw_error(message, line, 0); }
  [[noreturn]] void reject_unexpected(std::string_view wanted);

 private:
  [[noreturn]] void throw_error(const std::string& message, uint32_t line, uint32_t column) const;
  void start_line();

  std::string path_;
  std::string_view text_;
  std::string_view rest_;
  std::vector<Diagnostic>& warnings_;
  size_t most_bytes_;
  double spent_bytes_ = 0;
  size_t line_start_ = 0;
  uint32_t line_ = 1;
  uint32_t word_line_ = 1;
  uint32_t word_column_ = 0;
};

// A feature's name for Device::supports, without the structure that Amber puts before it. None if Vulkan has no such.
std::optional<std::string> feature_name(std::string_view word);

}  // namespace sheen::script
