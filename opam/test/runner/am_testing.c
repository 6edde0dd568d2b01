#include <caml/mlvalues.h>

/* Base has a weak definition that says no. Where a runner links Base, this one makes Base's generator
   deterministic, and makes Ppx_inline_test_lib read the command line and know that tests are running. */
CAMLprim value Base_am_testing(value unit) {
  (void)unit;
  return Val_true;
}
