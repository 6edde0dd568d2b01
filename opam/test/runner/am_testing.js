//Provides: Base_am_testing const
function Base_am_testing(_unit) {
  return 1;
}
