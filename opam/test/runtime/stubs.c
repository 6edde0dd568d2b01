#include <stdio.h>
#ifdef _WIN32
#include <io.h>
#include <process.h>
#else
#include <unistd.h>
#endif

#include <caml/fail.h>
#include <caml/mlvalues.h>

CAMLprim value ppx_graft_test_dup(value fd) { return Val_int(dup(Int_val(fd))); }

CAMLprim value ppx_graft_test_dup2(value from, value to) { return Val_int(dup2(Int_val(from), Int_val(to))); }

CAMLprim value ppx_graft_test_flush(value unit) {
  fflush(stdout);
  fflush(stderr);
  return unit;
}

CAMLprim value ppx_graft_test_getpid(value unit) {
  (void)unit;
  return Val_int(getpid());
}

/* Only js_of_ocaml calls these two, and it has them from stubs.js. */

CAMLprim value ppx_graft_test_get_channel(value channel) {
  (void)channel;
  caml_failwith("ppx_graft_test_get_channel is for js_of_ocaml");
}

CAMLprim value ppx_graft_test_set_channel(value channel, value state) {
  (void)channel;
  (void)state;
  caml_failwith("ppx_graft_test_set_channel is for js_of_ocaml");
}
