// Cooperative matrices of a specialised size, in arrays, loops and calls.
// Target: Vulkan 1.3
#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint size = 16;
layout(set = 0, binding = 0) readonly buffer Factors { uint tiles; float16_t factors[]; };
layout(set = 0, binding = 1) buffer Products { float products[]; };
#define SUM coopmat<float, gl_ScopeSubgroup, size, size, gl_MatrixUseAccumulator>

SUM rectified(SUM sum) {
    for (int i = 0; i < sum.length(); i++) sum[i] = max(sum[i], 0.0);
    return sum;
}

void main() {
    SUM sums[2] = {SUM(0.0), SUM(1.0)};
    for (uint tile = 0; tile < tiles; tile++) {
        coopmat<float16_t, gl_ScopeSubgroup, size, size, gl_MatrixUseA> a;
        coopmat<float16_t, gl_ScopeSubgroup, size, size, gl_MatrixUseB> b;
        coopMatLoad(a, factors, tile * size * size, size, gl_CooperativeMatrixLayoutRowMajor);
        coopMatLoad(b, factors, 0, size, gl_CooperativeMatrixLayoutColumnMajor);
        sums[0] = coopMatMulAdd(a, b, sums[0]);
    }
    sums[1][0] = 2.0;
    coopMatStore(rectified(sums[0] * 0.5 + sums[1] + SUM(0.0)), products, 0, size, gl_CooperativeMatrixLayoutRowMajor);
}
