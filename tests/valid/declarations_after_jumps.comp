// With -g, a variable that is declared after a jump is described before the jump.
#version 450
layout(binding = 0) buffer Results { int r[]; };

int pick(int n) {
  switch (n) {
    case 0: break; int late;
    case 1: late = 100; return late;
  }
  if (n > 5) return 1; else return 2;
  int never;
}

void main() {
  for (int i = 0; i < r[0]; ++i) {
    r[i + 1] = pick(i);
    { continue; }
    float unused;
  }
}
