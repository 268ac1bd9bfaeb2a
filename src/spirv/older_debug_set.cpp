#include "spirv/older_debug_set.h"

#include <algorithm>
#include <string_view>

namespace sheen {
namespace {

// An OlderOperand for each operand. The last stands for all that follow.
std::string_view older_form(Op op) {
  switch (op) {
    case Op::DebugCompilationUnit: return "nnin";
    case Op::DebugTypeBasic: return "iin";
    case Op::DebugTypePointer:
    case Op::DebugTypeQualifier:
    case Op::DebugTypeVector: return "in";
    case Op::DebugTypedef: return "iiinni";
    case Op::DebugTypeFunction:
    case Op::DebugInlinedAt: return "ni";
    case Op::DebugTypeEnum: return "iiinniini";
    case Op::DebugTypeComposite: return "ininniiini";
    case Op::DebugTypeMember: return "iiinnciini";
    case Op::DebugTypeInheritance: return "ciiin";
    case Op::DebugTypeTemplateParameter: return "iiiinn";
    case Op::DebugTypeTemplateTemplateParameter: return "iiinn";
    case Op::DebugTypeTemplateParameterPack: return "iinni";
    case Op::DebugGlobalVariable: return "iiinniiini";
    case Op::DebugFunctionDeclaration: return "iiinniin";
    case Op::DebugFunction: return "iiinniinnfi";
    case Op::DebugLexicalBlock: return "inni";
    case Op::DebugLexicalBlockDiscriminator:
    case Op::DebugMacroDef:
    case Op::DebugMacroUndef: return "ini";
    case Op::DebugLocalVariable: return "iiinninn";
    case Op::DebugOperation: return "n";
    case Op::DebugImportedEntity: return "iniinni";
    default: return "i";
  }
}

}  // namespace

OlderOperand older_operand(Op op, size_t index) {
  const std::string_view form = older_form(op);
  return static_cast<OlderOperand>(form[std::min(index, form.size() - 1)]);
}

}  // namespace sheen
