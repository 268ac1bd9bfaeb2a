#include <gtest/gtest.h>

#include "spirv/encoder.h"
#include "spirv/reader.h"
#include "support/error.h"

namespace sheen {
namespace {

constexpr uint32_t function_count = 3;

bool calls(uint32_t graph, uint32_t caller, uint32_t callee) {
  return (graph >> (caller * function_count + callee) & 1) != 0;
}

// Each function is an entry point, and `graph` has a bit for each call that there could be.
WordList module_with_calls(uint32_t graph) {
  constexpr uint32_t void_id = 10;
  constexpr uint32_t signature = 11;
  WordList words{spv::MagicNumber, spirv_version(1, 0), 0, 100, 0};
  put(words, Op::Capability, {static_cast<uint32_t>(spv::Capability::Shader)});
  put(words, Op::MemoryModel, {0, 1});
  for (uint32_t function = 0; function < function_count; ++function)
    put(words, Op::EntryPoint, {static_cast<uint32_t>(spv::ExecutionModel::Vertex), function + 1, 'a' + function});
  put(words, Op::TypeVoid, {void_id});
  put(words, Op::TypeFunction, {signature, void_id});
  uint32_t next = 20;
  for (uint32_t caller = 0; caller < function_count; ++caller) {
    put(words, Op::Function, {void_id, caller + 1, 0, signature});
    put(words, Op::Label, {next++});
    for (uint32_t callee = 0; callee < function_count; ++callee) {
      if (calls(graph, caller, callee)) put(words, Op::FunctionCall, {void_id, next++, callee + 1});
    }
    put(words, Op::Return, {});
    put(words, Op::FunctionEnd, {});
  }
  return words;
}

TEST(Recursion, TheReaderRefusesJustTheCallGraphsWithoutAnOrder) {
  int accepted = 0;
  for (uint32_t graph = 0; graph < 1U << function_count * function_count; ++graph) {
    try {
      read_spirv(module_with_calls(graph));
      ++accepted;
    } catch (const CompileError& error) {
      EXPECT_NE(std::string_view(error.what()).find("is recursive"), std::string_view::npos) << error.what();
    }
  }
  EXPECT_EQ(accepted, 25);  // the number of acyclic graphs on three labelled nodes
}

}  // namespace
}  // namespace sheen
