// The nth number of Fibonacci, the slow way.
// graft run fib.c -- 30

void main(int n) {
  print fib(n);
  println;
}

int fib(int n) {
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}
