// Counts the primes below n, a block of numbers at a time.
// graft run sieve.c -- 1000000

int composite[50000], primes[5000];

void main(int n) {
  int size = 50000, known = 0, count = 0;
  for (int base = 0; base < n; base += size) {
    for (int i = 0; i < size; i++) composite[i] = base + i < 2;
    for (int k = 0; k < known; k++) {
      int p = primes[k];
      for (int i = (p - base % p) % p; i < size; i += p) composite[i] = true;
    }
    for (int i = 0; i < size && base + i < n; i++) {
      if (composite[i]) continue;
      count++;
      if (base == 0 && i <= n / i) {
        primes[known++] = i;
        for (int j = i * i; j < size; j += i) composite[j] = true;
      }
    }
  }
  print count;
  println;
}
