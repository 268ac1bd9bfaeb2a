// The built-in kinds of statement.
#include <algorithm>
#include <span>
#include <utility>

#include "random/glsl_generator.h"
#include "support/format.h"

namespace sheen::test {
namespace {

constexpr uint32_t deepest = 4;

constexpr const char* assignments[] = {
    "$d = $a;\n",
    "$d = $a;\n",
    "$d = $e;\n",
    "$d = $a;\n$e = $d;\n$d = $b;\n",
    "{\n$T $N = $d;\n$d = $e;\n$e = $N;\n}\n",
    "if ($p) $d = $a; else $d = $b;\n",
    "if ($p) $d = $a; else $e = $a;\n",
    "if ($p) $d = $a;\n",
};

constexpr const char* integer_updates[] = {
    "$d += $a;\n", "$d ^= $a;\n", "$d -= $a;\n", "$d *= $a | 1;\n", "$d++;\n", "if ($p) $d += $a; else $d -= $a;\n",
};

// For vectors, matrices and arrays.
constexpr const char* part_updates[] = {
    "`$d[#] = $a[#];\n`",
    "`$d[#] = $e[#];\n`",
    "$d[0] = $s;\n$d[1] = $t;\n",
    "$d[1] = $s;\n$e = $a;\n$d[0] = $t;\n",
    "$L for (int $N = 0; $N < $d.length(); ++$N) $d[$N] = $a[$N];\n",
    "{\n$T $N = $a;\n$d = $b;\n$e[0] = $N[$n % uint($N.length())];\n}\n",
    "{\n$T $N = $d;\n$d[$n & 1u] = $s;\n$e[1] = $N[$o % uint($N.length())];\n}\n",
    "{\n$T $N;\n`$N[#] = $a[#];\n`$d[0] = $N[$n % uint($N.length())];\n}\n",
    "{\n$T $N = $d;\n$d = $b;\n$e[0] = $N[1];\n}\n",
    "{\n$T $N = $k;\nif ($p) $N[1] = $s;\n$d[0] = $N[$n % uint($N.length())];\n}\n",
};

constexpr const char* matrix_updates[] = {
    "{\n$T $N = $a;\n$N[1][0] = $s.y;\n$d[0] = $N[1];\n}\n",
    "{\n$T $N = $a;\n$N[0].y = $s.x;\n$N[1] = $t;\n$d = $N;\n}\n",
};

// For uvec4. Each names the same words in several ways.
constexpr const char* aliased_updates[] = {
    "{\n$T $N = $a;\n`quads[id][1][#] = $N[#];\nwords[id][$N.x & 7u] = #u;\n`}\n",
    "{\n$T $N = slots[id].m1;\nwords[id][$n & 7u] = $s;\n$d = $N + slots[id].m1;\n}\n",
    "slots[id].m1 = $a;\n$d = quads[id][$n & 1u];\nslots[id].m1 = $k;\n",
};

constexpr const char* branches[] = {
    "if ($p) {\n$A}\n",
    "if ($p) {\n$A}\n",
    "if ($p) {\n$A} else {\n$B}\n",
    "if ($p) {\n$A} else {\n$B}\n",
    "[[flatten]] if ($p) {\n$A} else {\n$B}\n",
    "if ($p) {\n$A} else {\n$A}\n",
    "if ($p) {\n$d = $a;\n$A} else {\n$d = $b;\n$A}\n",
    "if ($p) {\n{\n$A}\n$d = $a;\n} else {\n{\n$A}\n$e = $b;\n}\n",
    "if ($p) {\n$A}\nif ($p) {\n$B} else {\n$C}\n",
    "{\nbool $N = $p;\nif ($N) {\n$A}\n$d = $a;\nif (!$N) {\n$B}\n}\n",
    "{\nbool $N = $p;\nif ($N) {\n$A} else {\n$B}\nif ($N) {\n$C}\n}\n",
    "{\nbool $N = false;\nif ($p) {\n$N = true;\n$A}\nif ($N) {\n$B}\n}\n",
    "{\nbool $N = $p;\nif ($q || $N) {\nif ($N) {\n$A}\n} else if (!$N) {\n$B}\n}\n",
    "{\nbool $N = $p;\nif ($q && $N) {\nif ($N) {\n$A}\n} else if ($N) {\n$B}\n}\n",
    "if ($p) {\nif ($q) {\n$A}\n}\n",
    "if ($p) {\nif ($q) {\n$A} else {\n$B}\n} else {\n$B}\n",
    "if ($p) {\n$A} else if ($q) {\n$A} else {\n$B}\n",
    "if ($p) {\nif ($p) {\n$A} else {\n$B}\n}\n",
};

// An invocation sees the old value only in its own slot. What all of them do to one word commutes.
constexpr const char* atomics[] = {
    "$o = atomicAdd(words[id][$n % 16u], $a);\n",
    "$o = atomicExchange(slots[id].m0[$n & 3u], $a);\n",
    "$o = atomicCompSwap(slots[id].m2[1].m2, $a, $b);\n",
    "atomicMax(words[id][$k % 16u], $a);\n",
    "atomicAdd(words[16][$n & 3u], $a);\n",
    "atomicXor(words[16][4], $a);\n",
};

constexpr const char* subgroup_operations[] = {
    "$o += subgroupAdd($a);\n",
    "$o ^= subgroupExclusiveAdd($k);\n",
    "$o = subgroupMax($a);\n",
    "$o += subgroupBallot($p).x;\n",
    "$o += subgroupBallot(true).x;\n",
    "$o ^= subgroupBroadcastFirst($a);\n",
    "if (subgroupElect()) $o = $a;\n",
    "if (subgroupAny($p)) $o += $a;\n",
    "$o += subgroupAdd(id);\nif ($p) $o ^= subgroupAdd(id);\n",
    "for (uint $N = 0u; $N < 3u; ++$N) {\n$o += subgroupOr(id);\nif ($N == id % 4u) break;\n$o ^= subgroupOr(id);\n}\n",
    "if ($p) $o += subgroupXor(id); else $o += subgroupXor(id);\n",
};

constexpr const char* exchanges[] = {
    "tile[id] = $a;\nbarrier();\n$o += tile[$n % 16u];\nbarrier();\n",
    "tile[id] = $a;\nbarrier();\n$o += tile[id ^ 9u];\nbarrier();\ntile[id] = $b;\nbarrier();\n$d ^= tile[id ^ 9u];\n"
    "barrier();\n",
    "tile[id] = $a;\nbarrier();\ntile[id + 1u] = $b;\nbarrier();\n$o += tile[id];\nbarrier();\n",
    "if (id == 3u) total = $a;\nbarrier();\natomicAdd(total, $b);\nbarrier();\n$o ^= total;\nbarrier();\n",
    "{\nuint $N = $n % 16u;\nmemoryBarrierBuffer();\nbarrier();\n$N = words[id ^ 9u][$N];\nmemoryBarrierBuffer();\n"
    "barrier();\n$o += $N;\n}\n",
};

// $V is the counter, which stays below $R + 1; the body is $A.
constexpr const char* counted_loops[] = {
    "$L for ($T $V = 0; $V < $R; ++$V) {\n$A}\n",
    "$L for ($T $V = 0; $V < $R; ++$V) {\n$A}\n",
    "$L for ($T $V = 1; $V <= $R; $V += 2) {\n$A}\n",
    "$L for ($T $V = $R; $V > 0; --$V) {\n$A}\n",
    "$L for ($T $V = 0; $V != $R; $V++) {\n$A}\n",
    "$L for ($T $V = 1; $R >= $V; $V *= 2) {\n$A}\n",
    "$L for (int $V = $R; $V >= 0; $V -= 2) {\n$A}\n",
    "{\n$T $V = 0;\n$L do {\n$A} while (++$V < $R);\n}\n",
    "{\n$T $V = 0;\n$L while (true) {\nif ($V++ >= $R) break;\n$A}\n}\n",
};
constexpr const char* other_loops[] = {
    "for ($T $V = 0; $V < $T($n % ($Ru + 1u)); ++$V) {\n$A}\n",
    "for ($T $V = $T($n & 1u); $V < $R; ++$V) {\n$A}\n",
    "$L for ($T $V = 0; $V < $R && $p; ++$V) {\n$A}\n",
    "$L for ($T $V = 0; $V < $R; ++$V, $o += $n) {\n$A}\n",
    "{\n$T $V = 0;\n$L do {\n$A} while (++$V < $R && $p);\n$o += uint($V);\n}\n",
    "{\n$T $V = 0;\n$L for (; $V < $R; ++$V) {\n$A}\n$o += uint($V);\n}\n",
    "{\nconst $T $V = 0;\ndo {\n$A} while (false);\n}\n",
    "{\n$T $N = $k;\nfor ($T $V = 0; $V < $R; ++$V) {\nif ($N != $k || $p) $N = $N * $j;\n$A}\n$o += uint($N);\n}\n",
    ("{\nuint $N = 2u;\nfor ($T $V = 0; $V < $R; ++$V) {\nswitch ($N) {\ncase 1u:\n$N = 3u;\n"
     "case 3u:\nbreak;\ndefault:\nif ($p) $N = 1u;\n}\n$A}\n$o += $N;\n}\n"),
};

void replace_all(std::string& text, std::string_view hole, std::string_view with) {
  for (size_t at = text.find(hole); at != std::string::npos; at = text.find(hole, at)) text.replace(at, 2, with);
}

// Text of type uint that depends on every part of `value`.
std::string digest(const std::string& value, const GlslType& type, bool rounded_floats) {
  if (type.shape == Shape::Scalar) {
    if (type.kind == 'f')
      return rounded_floats ? formatted("floatBitsToUint({})", value) : formatted("uint(int({}))", value);
    return type.kind == 'I' || type.kind == 'U' ? formatted("uint({0} ^ {0} >> 32)", value)
                                                : formatted("uint({})", value);
  }
  std::string sum;
  for (size_t index = 0; index < type.parts.size(); ++index) {
    const std::string part =
        type.shape == Shape::Struct ? formatted("{}.m{}", value, index) : formatted("{}[{}]", value, index);
    const std::string term = digest(part, *type.parts[index], rounded_floats);
    sum = sum.empty() ? term : formatted("({} * 3u + {})", sum, term);
  }
  return sum;
}

}  // namespace

void GlslGenerator::add_statement_kinds() {
  using Made = std::optional<Node>;
  using Fits = bool (*)(const GlslGenerator&, const GlslType&);
  // Each program has weights of its own, so that some are dense in what is rare in most.
  const auto add = [&](uint32_t weight, Made (*make)(GlslGenerator&)) {
    dialect_.statements.push_back({1 + random_.below(2 * weight), make});
  };
  const auto add_forms = [&](uint32_t weight, std::span<const char* const> forms, const GlslType* only, Fits fits) {
    const auto make = [=](GlslGenerator& self) -> Made {
      const GlslType& type = only != nullptr ? *only : self.any_type();
      if (!fits(self, type) || !self.place(type, true, 0)) return std::nullopt;
      return self.statement(self.random_.pick(forms), type);
    };
    dialect_.statements.push_back({1 + random_.below(2 * weight), make});
  };
  const GlslType* const uint = &glsl_type('u', 1);
  add_forms(20, assignments, nullptr, [](auto&, auto&) { return true; });
  add_forms(15, integer_updates, nullptr,
            [](auto&, auto& type) { return type.kind != 0 && type.kind != 'b' && type.kind != 'f'; });
  add_forms(15, part_updates, nullptr,
            [](auto&, auto& type) { return !type.parts.empty() && type.shape != Shape::Struct; });
  add_forms(4, matrix_updates, nullptr, [](auto&, auto& type) { return type.shape == Shape::Matrix; });
  add_forms(2, aliased_updates, &glsl_type('u', 4), [](auto&, auto&) { return true; });
  add_forms(22, branches, nullptr, [](auto& self, auto&) { return self.context_.depth < deepest; });
  add_forms(3, atomics, uint, [](auto&, auto&) { return true; });
  add_forms(5, subgroup_operations, uint, [](auto& self, auto&) { return self.context_.convergent; });
  add_forms(6, exchanges, uint, [](auto& self, auto&) { return self.context_.uniform; });
  add(18, [](GlslGenerator& self) -> Made { return self.declaration(self.any_type()); });
  add(14, [](GlslGenerator& self) { return self.loop(); });
  add(5, [](GlslGenerator& self) { return self.switch_statement(); });
  add(14, [](GlslGenerator& self) { return self.jump(); });
  add(14, [](GlslGenerator& self) { return self.call_statement(); });
}

Node GlslGenerator::statement(std::string_view form, const GlslType& type) {
  Node node = fill(form, type, {random_.between(1, 2)});
  node.sort = statement_sort;
  return node;
}

Node GlslGenerator::any_statement() {
  uint32_t total = 0;
  for (const StatementKind& kind : dialect_.statements) total += kind.weight;
  for (;;) {
    uint32_t choice = random_.below(total);
    const StatementKind* kind = dialect_.statements.data();
    for (; choice >= kind->weight; ++kind) choice -= kind->weight;
    if (std::optional<Node> node = kind->make(*this)) return std::move(*node);
  }
}

GlslGenerator::Context GlslGenerator::divergent() const {
  Context context = context_;
  context.uniform = false;
  return context;
}

Node GlslGenerator::block(Context context, uint32_t most_statements) {
  ++context.depth;
  const Context outer = std::exchange(context_, context);
  const size_t variables = variables_.size();
  Node node = statements(random_.between(1, most_statements));
  end_scope(variables);
  context_ = outer;
  return node;
}

Node GlslGenerator::statements(uint32_t count) {
  Node list = statement_list();
  const size_t first_variable = variables_.size();
  for (; count > 0 && statements_left_ > 0; --count) {
    --statements_left_;
    list.add('*', any_statement());
  }
  if (list.children.empty()) list.add('*', statement("$d += $a;\n", glsl_type('u', 1)));
  for (size_t index = first_variable; index < variables_.size(); ++index) {
    if (random_.percent(75)) list.add('*', observation(variables_[index]));
  }
  return list;
}

Node GlslGenerator::declaration(const GlslType& type) {
  const std::string name = new_name();
  const bool is_table = type.shape == Shape::Array && random_.percent(30);
  Node node = statement(formatted("$T {} = ${};\n", name, is_table ? 'k' : 'a'), type);
  variables_.push_back({name, &type, !is_table && random_.percent(85)});
  return node;
}

// Of the whole variable or of one part, so that the others may be dead.
Node GlslGenerator::observation(const Variable& variable) {
  std::string value = variable.name;
  const GlslType* type = variable.type;
  while (!type->parts.empty() && random_.percent(type->kind == 0 ? 60 : 25)) {
    const uint32_t part = random_.below(type->parts.size());
    value += type->shape == Shape::Struct ? formatted(".m{}", part) : formatted("[{}]", part);
    type = type->parts[part];
  }
  return {.text = formatted("hash = hash * 31u + {};\n", digest(value, *type, dialect_.rounded_floats)),
          .sort = statement_sort};
}

std::optional<Node> GlslGenerator::loop() {
  if (context_.depth >= deepest || context_.repeats > 20) return std::nullopt;
  const bool counted = random_.percent(60);
  const GlslType& type = glsl_type(random_.percent(50) ? 'i' : 'u', 1);
  const uint32_t count = random_.percent(90) ? random_.between(1, 4) : random_.below(10);
  const std::string counter = new_name();
  std::string form = counted ? random_.pick(counted_loops) : random_.pick(other_loops);
  const bool is_always_int = form.find("(int $V") != std::string::npos;
  const bool reaches_count = !form.starts_with("$L for ($T $V = 0");
  replace_all(form, "$V", counter);
  replace_all(form, "$R", std::to_string(count));
  replace_all(form, "$A", "$@");

  Context context = context_;
  context.uniform = context.uniform && counted && random_.percent(40);
  context.may_break = context.may_continue = !context.uniform;
  context.repeats *= count + 1;
  most_repeats_ = std::max(most_repeats_, context.repeats);
  Node node = statement(form, type);
  variables_.push_back({counter, is_always_int ? &glsl_type('i', 1) : &type, false, count + (reaches_count ? 1 : 0)});
  node.add('@', block(context, 4));
  end_scope(variables_.size() - 1);
  return node;
}

std::optional<Node> GlslGenerator::switch_statement() {
  if (context_.depth >= deepest) return std::nullopt;
  Context context = divergent();
  context.may_break = true;
  context.convergent = false;  // a device may run the invocations of one case together or apart
  const uint32_t count = random_.between(1, 4);
  const uint32_t default_case = random_.below(count + 1);
  Node cases{.text = "$*"};
  uint32_t value = 0;
  for (uint32_t index = 0; index < count; ++index) {
    Node arm{.text = index == default_case ? "default:\n" : "", .sort = "case"};
    for (uint32_t labels = random_.between(index == default_case ? 0 : 1, 2); labels > 0; --labels)
      arm.text += formatted("case {}u:\n", value++ * 3 % 8);
    arm.text += random_.percent(70) ? "{\n$A}\nbreak;\n" : "{\n$A}\n";
    arm.add('A', index > 0 && random_.percent(25) ? random_.pick(cases.children).children[0] : block(context, 2));
    cases.add('*', std::move(arm));
  }
  Node node = statement("switch ($a % 8u) {\n$@}\n", glsl_type('u', 1));
  node.add('@', std::move(cases));
  return node;
}

std::optional<Node> GlslGenerator::jump() {
  const uint32_t kind = random_.below(5);
  if (!(kind < 2 ? context_.may_break : kind < 4 ? context_.may_continue : context_.may_return)) return std::nullopt;
  constexpr const char* forms[] = {"if ($p) {\n$@}\n", "if ($p) {\n$@}\n", "if ($p) {\n{\n$A}\n$@}\n",
                                   "if ($p) {\n$A} else {\n$@}\n", "if ($p) {\n$@}\nif ($q) {\n$@}\n"};
  const bool always = context_.depth > 1 && random_.percent(10);
  Node node = statement(always ? "$@" : random_.pick(forms), glsl_type('u', 1));
  node.add('@', kind < 4 ? Node{.text = kind < 2 ? "break;\n" : "continue;\n"} : return_statement());
  return node;
}

Node GlslGenerator::return_statement() {
  if (in_main()) return {.text = "words[id][15] ^= hash;\nreturn;\n"};
  if (result_->name == "uint") return fill("return hash + $a;\n", *result_, {});
  return fill(random_.percent(50) ? "carry += hash;\nreturn $a;\n" : "return $a;\n", *result_, {});
}

std::optional<Node> GlslGenerator::call_statement() {
  if (functions_.empty()) return std::nullopt;
  const Function function = random_.pick(functions_);
  if (function.convergent && !context_.convergent) return std::nullopt;
  std::optional<Node> value = call(function, 1);
  if (!value) return std::nullopt;
  Node node{.text = "$a;\n", .sort = statement_sort};
  node.add('a', std::move(*value));
  if (random_.percent(85)) {
    variables_.push_back({new_name(), function.result});
    node.text = formatted("{} {} = $a;\n", function.result->name, variables_.back().name);
  }
  return node;
}

}  // namespace sheen::test
