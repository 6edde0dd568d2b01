// Sorts n numbers, up to two million, by quicksort through pointers. It prints the least,
// the median and the greatest.
// graft run sort.c -- 1000

int numbers[2000000];

void swap(int *a, int *b) {
  int t = *a;
  *a = *b;
  *b = t;
}

void sort(int *first, int *last) {
  if (first >= last) return;
  int pivot = first[(last - first) / 2], *left = first, *right = last;
  while (left <= right) {
    while (*left < pivot) left++;
    while (*right > pivot) right--;
    if (left <= right) swap(left++, right--);
  }
  sort(first, right);
  sort(left, last);
}

void main(int n) {
  int seed = 1;
  for (int i = 0; i < n; i++) {
    seed = seed * 1103515245 + 12345; // wraps at 32 bits
    numbers[i] = seed / 256;
  }
  sort(numbers, numbers + n - 1);
  print numbers[0];
  print numbers[n / 2];
  print numbers[n - 1];
  println;
}
