// With -g, glslang describes the size of a cooperative matrix by a signed specialisation constant, which is invalid.
// Target: Vulkan 1.2
#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(std430, set = 0, binding = 0) readonly buffer Src { float src[]; };
layout(std430, set = 0, binding = 1) buffer Dst { float dst[]; };

layout(constant_id = 0) const int ROWS = 16;
const int COLUMNS = ROWS * 2;

void main() {
    coopmat<float, gl_ScopeSubgroup, ROWS, 16, gl_MatrixUseAccumulator> tile;
    coopMatLoad(tile, src, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(tile * 2.0, dst, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
    coopmat<float, gl_ScopeSubgroup, ROWS, COLUMNS, gl_MatrixUseAccumulator> wide[2];
    coopMatLoad(wide[1], src, 0, 32, gl_CooperativeMatrixLayoutRowMajor);
    coopMatStore(wide[1], dst, 256, 32, gl_CooperativeMatrixLayoutRowMajor);
}
