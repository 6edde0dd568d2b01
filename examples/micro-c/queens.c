// Counts the ways to place n queens, and prints the first.
// graft run queens.c -- 8

int column[32], taken[32], rising[64], falling[64];
int found;

void place(int n, int row) {
  if (row == n) {
    if (found++ == 0) {
      for (int i = 0; i < n; i++) print column[i];
      println;
    }
    return;
  }
  for (int c = 0; c < n; c++) {
    if (taken[c] || rising[row + c] || falling[row - c + n]) continue;
    column[row] = c;
    taken[c] = rising[row + c] = falling[row - c + n] = true;
    place(n, row + 1);
    taken[c] = rising[row + c] = falling[row - c + n] = false;
  }
}

void main(int n) {
  place(n, 0);
  print found;
  println;
}
