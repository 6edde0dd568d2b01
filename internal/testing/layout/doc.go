// Package layout holds the tests of the source itself: which of graft's packages may
// import which, and that no statement hides in the header of another.
package layout
