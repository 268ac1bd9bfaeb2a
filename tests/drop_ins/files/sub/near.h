const int near = 2;
