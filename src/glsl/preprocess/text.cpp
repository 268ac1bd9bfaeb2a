// Preprocessed text, spaced as glslc spaces it.

#include <algorithm>

#include "glsl/preprocess/preprocessor.h"

namespace sheen::glsl {
namespace {

bool needs_space(const Token& left, const Token& right, const Names& names) {
  using enum TokenKind;
  if (left.kind == Number && right.kind == Dot) return true;
  if (left.kind == Dot) return right.kind == Number || right.kind == Dot;
  if (left.kind == LeftParen || left.kind == LeftBracket) return false;
  if (right.kind == LeftParen && left.kind == Identifier) {
    const std::string_view word = names[left.name];
    return word == "if" || word == "for" || word == "while" || word == "switch";
  }
  return right.kind != Semicolon && right.kind != RightParen && right.kind != LeftBracket &&
         right.kind != RightBracket && right.kind != Dot && right.kind != Comma;
}

class TextWriter {
 public:
  TextWriter(const SourceMap& sources, const Dialect& dialect) : sources_(sources), dialect_(dialect) {}

  std::string write(std::span<const KeptDirective> kept) && {
    // Includes leave #line directives with names, which need an extension, which must follow #version.
    if (std::ranges::count(kept, KeptDirective::Kind::FileChange, &KeptDirective::kind) != 0) {
      if (kept[0].kind == KeptDirective::Kind::Version) {
        text_ = kept[0].text + '\n';
        kept = kept.subspan(1);
      }
      text_ += "#extension GL_GOOGLE_include_directive : enable\n";
      write_line_directive(1, true);
    }
    for (uint32_t index = 1; index < sources_.tokens.size(); ++index) {
      for (; !kept.empty() && kept[0].before.index == index; kept = kept.subspan(1)) write_directive(kept[0]);
      if (index + 1 < sources_.tokens.size()) write_token(Location{index});
    }
    end_line();
    return std::move(text_);
  }

 private:
  bool at_line_start() const { return text_.empty() || text_.back() == '\n'; }

  void go_to_line(uint32_t line) {
    if (static_cast<int32_t>(line - line_) > 0) text_.append(line - std::exchange(line_, line), '\n');
  }

  void end_line() {
    if (!at_line_start()) go_to_line(line_ + 1);
  }

  void write_token(Location location) {
    const Token& token = sources_.tokens[location.index];
    const SourceMap::Position position = sources_.position(location);
    go_to_line(position.line);
    if (at_line_start()) {
      text_.append(position.column - 1, ' ');
    } else if (needs_space(sources_.tokens[location.index - 1], token, sources_.names())) {
      text_ += ' ';
    }
    text_ += spelling_of(token, sources_.names());
  }

  void write_directive(const KeptDirective& directive) {
    if (directive.offset != 0) go_to_line(sources_.position(directive.offset).line);
    end_line();
    if (directive.kind == KeptDirective::Kind::Line || directive.kind == KeptDirective::Kind::FileChange) {
      write_line_directive(directive.continues, directive.kind == KeptDirective::Kind::FileChange);
    } else {
      text_ += directive.text;
      end_line();
    }
  }

  void write_line_directive(uint32_t offset, bool names_file) {
    const SourceMap::Position position = sources_.position(offset);
    text_ += formatted("#line {}", static_cast<int32_t>(position.line - line_directive_lag(dialect_)));
    if (names_file || position.file != file_) {
      text_ += formatted(" {1}{0}{1}", position.file, position.file_is_number ? "" : "\"");
    }
    text_ += '\n';
    line_ = position.line;
    file_ = position.file;
  }

  const SourceMap& sources_;
  const Dialect& dialect_;
  std::string text_;
  uint32_t line_ = 1;
  std::string_view file_ = sources_.files()[0].path;
};

}  // namespace

std::string preprocessed_text(const SourceMap& sources, const Dialect& dialect, std::span<const KeptDirective> kept) {
  return TextWriter(sources, dialect).write(kept);
}

}  // namespace sheen::glsl
