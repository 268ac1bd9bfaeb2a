#include "glsl/preprocess/preprocessor.h"

#include <algorithm>

#include "glsl/limits.h"
#include "glsl/preprocess/condition.h"
#include "glsl/preprocess/dialect_directives.h"
#include "glsl/preprocess/expander.h"
#include "support/error.h"
#include "support/source_text.h"

namespace sheen::glsl {
namespace {

enum class Directive : uint8_t {
  If,
  Ifdef,
  Ifndef,
  Elif,
  Else,
  Endif,
  Define,
  Undef,
  Include,
  Line,
  Error,
  Pragma,
  Extension,
  Version,
  Unknown
};
constexpr char directive_words[][10] = {"if",    "ifdef",   "ifndef", "elif",  "else",   "endif",     "define",
                                        "undef", "include", "line",   "error", "pragma", "extension", "version"};

// Reads the files, and carries out their directives.
class FileReader {
 public:
  explicit FileReader(Preprocessor& job)
      : job_(job),
        names_(job.names),
        sources_(job.sources),
        messages_(job.messages),
        macros_(job.dialect, names_, messages_),
        expander_(macros_, sources_, names_, messages_),
        dialect_directives_{job.dialect,        names_, messages_, job.named_stage, !job.settings.options.stage.empty(),
                            job.kept == nullptr} {
    // A directive's name has its number as its index, less this.
    first_directive_ = names_.size();
    for (const char* word : directive_words) names_.intern(word);
    defined_ = names_.intern("defined");
  }

  void run() {
    constexpr size_t bytes_per_token = 8;
    sources_.tokens.reserve(job_.settings.files.main().text.size() / bytes_per_token + 4096);
    open(job_.settings.files.main(), 0);
    read_version();
    job_.definitions = definition_lines(job_.settings.options) + job_.settings.extras.preamble;
    if (!job_.definitions.empty()) open({definitions_path, job_.definitions}, 0);

    while (!files_.empty()) {
      Lexer& current = lexer();
      Token token = current.next();
      for (; token.kind != TokenKind::End && !(token.kind == TokenKind::Hash && token.starts_line);
           token = current.next()) {
        expander_.append(token, current, sources_.tokens);
      }
      if (token.kind == TokenKind::End) {
        close();
      } else {
        carry_out_directive();
      }
    }
    sources_.tokens.push_back({.place = sources_.tokens.back().place});
  }

 private:
  struct OpenFile {
    Lexer lexer;
    std::string_view path;
    size_t outer_conditionals;
  };
  struct Conditional {
    Place place;
    bool was_taken = false;  // one of its groups so far
    bool has_else = false;
  };

  Lexer& lexer() { return files_.back().lexer; }
  Location next_location() const { return {static_cast<uint32_t>(sources_.tokens.size())}; }

  Directive directive_named(const Token& word) const {
    return static_cast<Directive>(
        std::min(word.name.index - first_directive_, static_cast<uint32_t>(Directive::Unknown)));
  }

  void open(SourceFile file, uint32_t includer) {
    files_.push_back({{sources_.add_inclusion(file, includer), names_, messages_}, file.path, conditionals_.size()});
  }

  void close() {
    if (conditionals_.size() > files_.back().outer_conditionals) {
      messages_.fatal(conditionals_.back().place, "this conditional has no #endif");
    }
    const bool was_included = files_.back().path != definitions_path;
    files_.pop_back();
    if (was_included && !files_.empty()) keep(KeptDirective::Kind::FileChange, {});
  }

  void keep(KeptDirective::Kind kind, Place place, std::string text = {}) {
    if (job_.kept) job_.kept->push_back({kind, next_location(), place.offset, lexer().offset(), std::move(text)});
  }

  // The rest of the line as it is written, with its End.
  std::span<const Token> read_words() {
    words_.clear();
    do {
      words_.push_back(lexer().next());
    } while (words_.back().kind != TokenKind::End);
    return words_;
  }

  std::string text_of(const Token& directive, std::span<const Token> words) const {
    std::string text = formatted("#{}", names_[directive.name]);
    for (const Token& word : words.first(words.size() - 1)) {
      text.append(word.after_space || &word == words.data() ? " " : "").append(spelling_of(word, names_));
    }
    return text;
  }

  // The same with macros and `defined` replaced.
  std::span<const Token> read_expanded_words() {
    words_.clear();
    while (words_.empty() || words_.back().kind != TokenKind::End) {
      const Token token = lexer().next();
      if (token.name == defined_) {
        words_.push_back(read_defined(token));
      } else {
        expander_.append(token, lexer(), words_);
      }
    }
    return words_;
  }

  Token read_defined(const Token& keyword) {
    Token name = lexer().next();
    const bool in_parentheses = name.kind == TokenKind::LeftParen;
    if (in_parentheses) name = lexer().next();
    if (name.kind != TokenKind::Identifier || (in_parentheses && lexer().next().kind != TokenKind::RightParen)) {
      messages_.error(keyword.place, "expected `defined NAME` or `defined(NAME)`");
      return {.kind = TokenKind::Error};
    }
    return {
        .kind = TokenKind::Number, .name = names_.intern(macros_.find(name.name) ? "1" : "0"), .place = keyword.place};
  }

  void expect_end(const Token& token) {
    if (token.kind != TokenKind::End) messages_.error(token.place, "expected the end of the line");
  }

  void read_version() {
    const GlslExtras& extras = job_.settings.extras;
    const Version forced = parse_glsl_version(extras.version);
    Version version{.number = extras.default_version};
    Place place;
    const Lexer start = lexer();
    const Token hash = lexer().next();
    lexer().begin_directive();
    if (const Token word = lexer().next();
        hash.kind == TokenKind::Hash && directive_named(word) == Directive::Version) {
      version = dialect_directives_.read_version(read_words());
      place = words_[0].place;
      lexer().end_directive();
      keep(KeptDirective::Kind::Version, word.place, text_of(word, words_));
    } else {
      lexer() = start;
    }
    if (extras.version_number != 0) version.number = extras.version_number;
    if (forced.number != 0 && place.offset != 0 &&
        (forced.number != version.number || forced.profile != version.profile)) {
      messages_.warning(place, "the options force version {}", extras.version);
    }
    if (forced.number == 0 && version.profile == Profile::Es && sources_.position(hash.place.offset).line != 1) {
      messages_.error(hash.place, "in GLSL ES, #version must be on the first line");
    }
    dialect_directives_.set_version(forced.number != 0 ? forced : version, place);
  }

  void carry_out_directive() {
    lexer().begin_directive();
    const Token word = lexer().next();
    switch (const Directive directive = directive_named(word)) {
      case Directive::If:
      case Directive::Ifdef:
      case Directive::Ifndef:
      case Directive::Elif:
      case Directive::Else:
      case Directive::Endif: return follow_conditional(directive, word);
      case Directive::Include: return include(word);
      case Directive::Line: return renumber(word);
      case Directive::Define: macros_.define(lexer(), files_.back().path == definitions_path); break;
      case Directive::Undef:
        if (macros_.undefine(lexer())) expect_end(lexer().next());
        break;
      case Directive::Error: messages_.fatal(word.place, "{}", text_of(word, read_words()));
      case Directive::Version: messages_.fatal(word.place, "#version must come before everything but comments");
      case Directive::Pragma:
      case Directive::Extension:
        if (directive == Directive::Pragma) {
          dialect_directives_.pragma(read_words());
        } else {
          dialect_directives_.extension(read_words(), next_location());
        }
        if (job_.kept) keep(KeptDirective::Kind::Verbatim, word.place, text_of(word, words_));
        break;
      case Directive::Unknown:
        if (word.kind != TokenKind::End) refuse_directive(word);
    }
    lexer().end_directive();
  }

  void refuse_directive(const Token& word) {
    NearestSpelling nearest(spelling_of(word, names_));
    for (const char* known : directive_words) nearest.consider(known);
    messages_.error(word.place, "there is no directive #{}", spelling_of(word, names_));
    messages_.did_you_mean(nearest.best());
    if (!nearest.best().empty()) throw GiveUp{};  // all that depends on it would be wrong
  }

  bool holds(Directive directive) {
    if (directive == Directive::Ifdef || directive == Directive::Ifndef) {
      const Token name = lexer().next();
      if (name.kind != TokenKind::Identifier) messages_.fatal(name.place, "expected the name of a macro");
      expect_end(lexer().next());
      return (macros_.find(name.name) != nullptr) == (directive == Directive::Ifdef);
    }
    std::span<const Token> words = read_expanded_words();
    const std::optional<int32_t> value = take_directive_expression(words, job_.dialect.es, names_, messages_);
    if (!value) throw GiveUp{};  // either group might be the wrong one
    expect_end(words.front());
    return *value != 0;
  }

  // Returns whether the lines after the directive count. Inside a group that does not, `is_skipped` is true.
  bool enter_group(Directive directive, const Token& word, bool is_skipped) {
    if (directive <= Directive::Ifndef) {
      conditionals_.push_back({.place = word.place, .was_taken = is_skipped});
    } else if (conditionals_.size() == files_.back().outer_conditionals) {
      messages_.error(word.place, "this #{} has no #if", names_[word.name]);
      return true;
    }
    Conditional& conditional = conditionals_.back();
    if (directive == Directive::Else || directive == Directive::Endif) expect_end(lexer().next());
    if (directive == Directive::Endif) {
      conditionals_.pop_back();
      return !is_skipped;
    }
    if (conditional.has_else) messages_.error(word.place, "#{} cannot follow #else", names_[word.name]);
    conditional.has_else |= directive == Directive::Else;
    if (conditional.was_taken) return false;
    conditional.was_taken = directive == Directive::Else || holds(directive);
    return conditional.was_taken;
  }

  void follow_conditional(Directive directive, Token word) {
    bool counts = enter_group(directive, word, false);
    const size_t depth = conditionals_.size();
    for (lexer().end_directive(); !counts; lexer().end_directive()) {
      lexer().skip_to_directive();
      if (lexer().next().kind == TokenKind::End) return;
      lexer().begin_directive();
      word = lexer().next();
      directive = directive_named(word);
      if (directive > Directive::Endif) continue;
      counts = enter_group(directive, word, directive <= Directive::Ifndef || conditionals_.size() > depth);
    }
  }

  void include(const Token& word) {
    if (job_.settings.extras.switches.include_needs_extension &&
        !job_.dialect.enabled(Extension::GOOGLE_include_directive, next_location()) &&
        !job_.dialect.enabled(Extension::ARB_shading_language_include, next_location())) {
      messages_.fatal(word.place, "#include needs `#extension GL_GOOGLE_include_directive : require`");
    }
    const std::string_view header = lexer().take_header_name();
    if (header.empty()) messages_.fatal(lexer().next().place, "expected \"file\" or <file>");
    const Place place{lexer().offset() - static_cast<uint32_t>(header.size())};
    expect_end(lexer().next());
    lexer().end_directive();

    const std::string_view name = header.substr(1, header.size() - 2);
    try {
      const SourceFile file = job_.settings.files.include(name, files_.back().path, header[0] == '"', files_.size());
      if (sources_.total_bytes() + file.text.size() > limits::source_bytes) {
        fail("the source with all that it includes is over the limit of {} MiB", limits::source_bytes >> 20);
      }
      open(file, place.offset);
    } catch (const CompileError& error) {
      messages_.fatal(place, "cannot include '{}': {}", name, error.what());
    }
    keep(KeptDirective::Kind::FileChange, word.place);
  }

  void renumber(const Token& word) {
    std::span<const Token> words = read_expanded_words();
    lexer().end_directive();
    const auto take_value = [&] { return take_directive_expression(words, job_.dialect.es, names_, messages_); };
    const std::optional<int32_t> line = take_value();
    if (!line) return;
    Name file;
    const bool is_named = words.front().kind == TokenKind::String;
    if (is_named) {
      const std::string_view quoted = names_[words.front().name];
      file = names_.intern(quoted.substr(1, quoted.size() - 2));
      words = words.subspan(1);
    } else if (words.front().kind != TokenKind::End) {
      const std::optional<int32_t> number = take_value();
      if (!number) return;
      file = names_.intern(formatted("{}", *number));
    }
    expect_end(words.front());
    sources_.renumber(lexer().offset(), static_cast<uint32_t>(*line) + line_directive_lag(job_.dialect), file,
                      file && !is_named);
    keep(KeptDirective::Kind::Line, word.place);
  }

  Preprocessor& job_;
  Names& names_;
  SourceMap& sources_;
  Messages& messages_;
  Macros macros_;
  Expander expander_;
  DialectDirectives dialect_directives_;
  uint32_t first_directive_ = 0;
  Name defined_;
  std::vector<OpenFile> files_;
  std::vector<Conditional> conditionals_;
  std::vector<Token> words_;
};

}  // namespace

void run(Preprocessor& preprocessor) { FileReader(preprocessor).run(); }

}  // namespace sheen::glsl
