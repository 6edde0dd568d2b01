// Package layout holds the test that enforces which of graft's packages may
// import which.
package layout
