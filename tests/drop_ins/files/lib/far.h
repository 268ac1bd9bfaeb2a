const int far = 3;
