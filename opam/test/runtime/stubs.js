// js_of_ocaml's table of channels is an array in older versions, and has methods in newer ones.

//Provides: ppx_graft_test_get_channel
//Requires: caml_ml_channels
function ppx_graft_test_get_channel(channel) {
  return globalThis.Array.isArray(caml_ml_channels) ? caml_ml_channels[channel] : caml_ml_channels.get(channel);
}

//Provides: ppx_graft_test_set_channel
//Requires: caml_ml_channels
function ppx_graft_test_set_channel(channel, state) {
  if (globalThis.Array.isArray(caml_ml_channels)) {
    caml_ml_channels[channel] = state;
  } else {
    caml_ml_channels.set(channel, state);
  }
  return 0;
}

//Provides: ppx_graft_test_flush
function ppx_graft_test_flush(unit) {
  return unit;
}

//Provides: ppx_graft_test_dup
function ppx_graft_test_dup(_fd) {
  return -1;
}

//Provides: ppx_graft_test_dup2
function ppx_graft_test_dup2(_source, _target) {
  return -1;
}

//Provides: ppx_graft_test_getpid
function ppx_graft_test_getpid(_unit) {
  return 0;
}
