#version 450
layout(local_size_x_id = 0, local_size_y = 3) in;
layout(constant_id = 1) const int rows = 5;
struct Cell { bool is_set; uvec2 grid[70]; mat2 turn; };
layout(binding = 0) buffer Data { uint words[]; };
shared Cell cells[rows][2];
shared uint total;

uint sum_of(uint row) {
  uint sum = 0;
  for (uint i = 0; i < 140; ++i) sum += cells[row][i / 70].grid[i % 70].y + uint(cells[row][i % 2].is_set);
  return sum + uint(cells[row][1].turn[1].x);
}

void main() {
  atomicAdd(total, 1);
  barrier();
  words[gl_LocalInvocationIndex] = total + sum_of(gl_LocalInvocationIndex % rows);
}
