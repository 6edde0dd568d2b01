#include <stdio.h>
#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include <caml/mlvalues.h>

CAMLprim value ppx_graft_test_dup(value fd) { return Val_int(dup(Int_val(fd))); }

CAMLprim value ppx_graft_test_dup2(value from, value to) { return Val_int(dup2(Int_val(from), Int_val(to))); }

CAMLprim value ppx_graft_test_flush(value unit) {
  fflush(stdout);
  fflush(stderr);
  return unit;
}
