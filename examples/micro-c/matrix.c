// Squares a matrix of n rows, up to 500, and prints the sum of the result's diagonal.
// graft run matrix.c -- 100

int a[500][500], square[500][500];

void main(int n) {
  int trace = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = (i + 2 * j) % 7;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      int sum = 0;
      for (int k = 0; k < n; k++) sum += a[i][k] * a[k][j];
      square[i][j] = sum;
    }
    trace += square[i][i];
  }
  print trace;
  println;
}
