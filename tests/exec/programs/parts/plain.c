int twice(int new) { return 2 * new; }
